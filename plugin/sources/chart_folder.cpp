#include "plugin/sources/chart_folder.h"

#include "engine/base/error.h"
#include "engine/base/version_range.h"
#include "plugin/system/boundary.h"
#include "plugin/system/process.h"

namespace rendergate {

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

std::optional<fs::path> find_chart_in(const fs::path& repository, const std::string& name, const std::string& version) {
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
  std::ranges::sort(versions);
  const auto chosen =
      contains(versions, version) ? std::optional(version) : newest_in_range(versions, version.empty() ? "*" : version);
  if (chosen) {
    return folder.parent_path() / concat(prefix, *chosen, kSuffix);
  }
  return is_chart(folder) ? std::optional(folder) : std::nullopt;
}

fs::path unpack_chart(const fs::path& archive, const fs::path& into) {
  fs::create_directories(into);
  run_program({.program = "tar", .arguments = {"-xzof", fs::absolute(archive).string()}, .folder = into})
      .take_output("unpacking " + archive.filename().string());
  const auto chart = only_chart_in(into);
  if (!chart) {
    throw Error(archive.filename().string() + " does not hold one folder with a Chart.yaml");
  }
  Boundary(*chart).require_tree_inside(*chart, archive.filename().string());
  return *chart;
}

}  // namespace rendergate
