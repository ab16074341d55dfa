#include "plugin/flux/source_copy.h"

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"

namespace rendergate::flux {
namespace {

bool climbs_out(const fs::path& path) { return path.is_absolute() || (!path.empty() && *path.begin() == ".."); }

// With no slash at the end, and empty for ".".
fs::path normal_form(const fs::path& path) {
  fs::path normal = (path / "").lexically_normal();
  if (normal == ".") {
    return {};
  }
  return normal.has_filename() ? normal : normal.parent_path();
}

bool names_plugins(std::string_view key) { return one_of(key, {"generators", "transformers", "validators"}); }

bool names_files(std::string_view key) {
  return names_plugins(key) ||
         one_of(key, {"resources", "bases", "components", "crds", "configurations", "patches", "patchesstrategicmerge",
                      "path", "paths", "files", "env", "envs", "targetfilepath"});
}

// Their `path` is that of a field.
bool lists_fields(std::string_view key) { return key.ends_with("fieldspecs") || key == "fields"; }

}  // namespace

std::string shown_path(const fs::path& path) {
  const fs::path whole = normal_form(fs::absolute(path));
  const fs::path relative = whole.lexically_relative(fs::current_path());
  return (climbs_out(relative) ? whole : relative).string();
}

fs::path path_in_source(std::string_view written) { return normal_form(concat('/', written)).relative_path(); }

SourceCopy::SourceCopy(const fs::path& root, std::string_view spec_ignore)
    : root_(root), boundary_(root), ignore_(root, spec_ignore), folder_(scratch_.path() / "source") {
  fs::create_directory(folder_);
}

bool SourceCopy::has_file(const fs::path& file) {
  if (std::error_code ignored; !fs::is_regular_file(original(file), ignored) || ignore_.ignores(file)) {
    return false;
  }
  boundary_.require_inside(original(file), name(file));
  return true;
}

bool SourceCopy::has_folder(const fs::path& folder) const {
  if (std::error_code ignored; !fs::is_directory(original(folder), ignored)) {
    return false;
  }
  boundary_.require_inside(original(folder), name(folder));
  return true;
}

std::optional<fs::path> SourceCopy::kustomization_in(const fs::path& folder) {
  for (const char* file : {"kustomization.yaml", "kustomization.yml", "Kustomization"}) {
    if (has_file(folder / file)) {
      return folder / file;
    }
  }
  return std::nullopt;
}

std::set<fs::path> SourceCopy::entries(const fs::path& folder) const {
  std::set<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(original(folder))) {
    // A link to a folder could lead in a circle, and is in no artifact.
    if (entry.path().filename() != ".git" && !(entry.is_symlink() && entry.is_directory())) {
      paths.insert(folder / entry.path().filename());
    }
  }
  return paths;
}

Json SourceCopy::read(const fs::path& file) const {
  return read_value(read_file(original(file), name(file)), name(file));
}

void SourceCopy::write(const fs::path& file, std::string_view bytes) const {
  fs::create_directories((folder_ / file).parent_path());
  write_file(folder_ / file, bytes);
}

void SourceCopy::add_file(const fs::path& file) { write(file, read_file(original(file), name(file))); }

void SourceCopy::add_tree(const fs::path& folder) {
  for (const fs::path& entry : entries(folder)) {
    if (has_file(entry)) {
      add_file(entry);
    } else if (has_folder(entry)) {
      add_tree(entry);
    }
  }
}

void SourceCopy::add_references(const Json& kustomization, const fs::path& folder) {
  add_named(kustomization, "", folder, std::nullopt);
}

void SourceCopy::add_named(const Json& value, std::string_view key, const fs::path& folder, const PluginUser& user) {
  for (const Json& item : items_of(value)) {
    add_named(item, key, folder, user);
  }
  for (const auto& [member_key, member] : members_of(value)) {
    // Kustomize matches its keys in any case.
    if (const std::string lower = ascii_lower(member_key); !lists_fields(lower)) {
      add_named(member, lower, folder, user);
    }
  }
  const std::string& text = text_of(value);
  if (text.empty() || !names_files(key)) {
    return;
  }
  if (names_plugins(key) && (has_substring(text, "\n") || text.starts_with('{'))) {
    add_plugin_files(text, name(folder), folder);
  } else if (key == "files") {
    // It may be written "key=path".
    add_path(text.substr(text.find('=') + 1), folder, std::nullopt);
  } else if (names_plugins(key)) {
    add_path(text, folder, folder);
  } else {
    add_path(text, folder, one_of(key, {"resources", "bases", "components"}) ? user : std::nullopt);
  }
}

// What is not on disk is a URL or inline text, or is for kustomize to report.
void SourceCopy::add_path(std::string_view written, const fs::path& folder, const PluginUser& user) {
  const fs::path path = normal_form(folder / written);
  if (climbs_out(path)) {
    if (std::error_code ignored; fs::exists(original(path), ignored) || fs::exists(folder_ / path, ignored)) {
      throw Error(concat(name(folder), ": ", quote(written), " leads outside the repository"));
    }
    return;
  }
  if (!visited_.emplace(path, user).second) {
    return;
  }
  if (has_file(path)) {
    add_file(path);
    if (user) {
      add_plugin_files(read_file(original(path), name(path)), name(path), *user);
    }
  } else if (const std::optional<fs::path> file = kustomization_in(path)) {
    add_file(*file);
    add_named(read(*file), "", path, user);
  } else if (has_folder(path)) {
    fs::create_directories(folder_ / path);
  }
}

void SourceCopy::add_plugin_files(std::string configuration, const std::string& configuration_name,
                                  const fs::path& user) {
  for (const Document& document : read_documents(std::move(configuration), configuration_name)) {
    add_references(document.value, user);
  }
}

std::string SourceCopy::with_original_paths(std::string_view message) const {
  const std::string root = name("");
  return replace_all(replace_all(message, folder_.string() + '/', root == "." ? "" : root + '/'), folder_.string(),
                     root);
}

}  // namespace rendergate::flux
