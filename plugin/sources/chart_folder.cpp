#include "plugin/sources/chart_folder.h"

#include "engine/base/error.h"
#include "engine/base/regex.h"
#include "engine/base/text.h"
#include "engine/base/version_range.h"
#include "engine/document/yaml_reader.h"
#include "plugin/system/process.h"

namespace rendergate {
namespace {

// An archive may give its entries any mode, even one that stops their owner from reading or removing them.
void open_to_owner(const fs::path& folder) {
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink()) {
      const fs::perms needed = entry.is_directory() ? fs::perms::owner_all : fs::perms::owner_read;
      fs::permissions(entry, needed | fs::perms::owner_write, fs::perm_options::add);
    }
  }
}

}  // namespace

bool is_chart(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_regular_file(folder / "Chart.yaml", ignored);
}

std::string version_in(const Json& entry) {
  const Json& version = field(entry, "version");
  return version.is_number() ? to_json_text(version) : text_of(version);
}

std::string version_of_chart(const fs::path& folder, const std::string& name) {
  const std::string file = path_name(name, "Chart.yaml");
  return version_in(read_value(read_file(folder / "Chart.yaml", file), file));
}

bool is_exact_version(std::string_view version) {
  return SemanticVersion::parse(version.substr(version.starts_with('v') ? 1 : 0)).has_value();
}

void require_chart_name(const std::string& name) {
  const auto is_allowed = [](char c) { return is_letter(c) || is_digit(c) || contains(std::string_view("._-+"), c); };
  for (const std::string_view part : split(name, "/")) {
    if (one_of(part, {"", ".", ".."}) || part.starts_with('-') || !std::ranges::all_of(part, is_allowed)) {
      throw Error(quote(name) + " is not a chart's name");
    }
  }
}

std::optional<fs::path> only_chart_in(const fs::path& folder) {
  const std::vector<fs::path> entries(fs::directory_iterator(folder), {});
  return entries.size() == 1 && !fs::is_symlink(entries[0]) && is_chart(entries[0]) ? std::optional(entries[0])
                                                                                    : std::nullopt;
}

std::optional<fs::path> find_chart_in(const fs::path& repository, const std::string& name, const std::string& version,
                                      const std::string& filter) {
  constexpr std::string_view kSuffix = ".tgz";
  const fs::path folder = repository / name;
  const std::string prefix = folder.filename().string() + '-';
  Strings versions;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.parent_path(), ignored)) {
    const std::string file = entry.path().filename().string();
    if (file.starts_with(prefix) && file.ends_with(kSuffix)) {
      versions.push_back(file.substr(prefix.size(), file.size() - prefix.size() - kSuffix.size()));
    }
  }
  std::erase_if(versions, [wanted = Regex(filter)](const std::string& each) { return !wanted.found_in(each); });
  std::ranges::sort(versions);
  const auto chosen =
      contains(versions, version) ? std::optional(version) : newest_in_range(versions, version.empty() ? "*" : version);
  if (chosen) {
    return folder.parent_path() / concat(prefix, *chosen, kSuffix);
  }
  return is_chart(folder) ? std::optional(folder) : std::nullopt;
}

void require_plain_contents(const fs::path& folder, const std::string& name) {
  std::size_t total = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || entry.is_other()) {
      throw Error(
          concat(name, ": ", entry.path().lexically_relative(folder).string(), " is neither a file nor a folder"));
    }
    total += entry.is_regular_file() ? entry.file_size() : 0;
    require_input_size(total, name);
  }
}

void unpack_archive(const fs::path& archive, const fs::path& into) {
  const std::string name = archive.filename().string();
  const std::string what = "unpacking " + name;
  fs::create_directories(into);
  // In two steps, so that an archive that expands past the limit never reaches the disk.
  std::string unzipped = run_program({.program = "gzip",
                                      .arguments = {"-dc"},
                                      .input = read_file(archive, name),
                                      .output_name = "the contents of " + name})
                             .take_output(what);
  Completion untarred = run_program({.program = "tar",
                                     .arguments = {"--no-same-permissions", "-xof", "-"},
                                     .folder = into,
                                     .input = std::move(unzipped)});
  open_to_owner(into);
  std::move(untarred).take_output(what);
  require_plain_contents(into, "the contents of " + name);
}

fs::path unpack_chart(const fs::path& archive, const fs::path& into) {
  unpack_archive(archive, into);
  const auto chart = only_chart_in(into);
  if (!chart) {
    throw Error(archive.filename().string() + " does not hold one folder with a Chart.yaml");
  }
  return *chart;
}

}  // namespace rendergate
