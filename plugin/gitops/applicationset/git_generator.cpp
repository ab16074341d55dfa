#include <fnmatch.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/document/go_values.h"
#include "engine/document/yaml_reader.h"
#include "engine/expr/gotemplate/normalized_name.h"
#include "plugin/gitops/applicationset/generators.h"
#include "plugin/system/boundary.h"

namespace rendergate::applicationset {
namespace {

// Links are files, as they are to git. Hidden folders can hold files, but are not offered as directories.
void list_folder(const fs::path& folder, const std::string& prefix, RepositoryListing& listing) {
  std::vector<fs::directory_entry> entries{fs::directory_iterator(folder), fs::directory_iterator()};
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename().string();
    if (name == ".git") {
      continue;
    }
    if (entry.is_symlink() || entry.is_regular_file()) {
      listing.files.push_back(prefix + name);
    } else if (entry.is_directory()) {
      if (!has_substring(concat('/', prefix, name), "/.")) {
        listing.directories.push_back(prefix + name);
      }
      list_folder(entry.path(), concat(prefix, name, '/'), listing);
    }
  }
}

const RepositoryListing& listing_of(const fs::path& root, const Cursor& git, Context& context) {
  const auto [found, is_new] = context.listings.try_emplace(root);
  if (is_new) {
    try {
      list_folder(root, "", found->second);
    } catch (const fs::filesystem_error& error) {
      git.fail(concat("cannot list ", error.path1().string(), ": ", error.code().message()));
    }
    std::sort(found->second.files.begin(), found->second.files.end());
  }
  return found->second;
}

// Go's path.Match, in which only ^ negates a class.
std::string directory_pattern(const Cursor& path) { return replace_all(path.text(), "[!", "[\\!"); }

bool matches_directory(const std::string& pattern, const std::string& path) {
  return fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0;
}

// The controller gives file patterns to `git ls-files`.
std::string file_pattern(const Cursor& path) {
  const std::string pattern = fs::path(path.text()).lexically_normal().string();
  if (pattern.starts_with('/') || pattern == ".." || pattern.starts_with("../")) {
    path.fail("leads outside the repository");
  }
  if (pattern.starts_with(':')) {
    throw Unevaluated(concat(path.place(), ": git's pathspec magic, as in ", quote(pattern), ", is not supported"),
                      "use a plain pattern, with `exclude: true` to leave files out");
  }
  return pattern == "." ? "" : pattern;
}

// A `*` crosses slashes, and a folder stands for all that it holds.
bool matches_file(const std::string& pattern, const std::string& path) {
  if (path.starts_with(pattern) &&
      (pattern.empty() || pattern.ends_with('/') || path.size() == pattern.size() || path[pattern.size()] == '/')) {
    return true;
  }
  return fnmatch(pattern.c_str(), path.c_str(), 0) == 0;
}

// An exclusion wins wherever it stands.
Strings select_paths(const Strings& paths, const Cursor& rules, std::string (*read_pattern)(const Cursor&),
                     bool (*matches)(const std::string&, const std::string&)) {
  Strings included;
  Strings excluded;
  for (const Cursor& rule : rules.items()) {
    (rule["exclude"].flag() ? excluded : included).push_back(read_pattern(rule["path"]));
  }
  Strings selected;
  for (const std::string& path : paths) {
    const auto fits = [&](const std::string& pattern) { return matches(pattern, path); };
    if (std::ranges::any_of(included, fits) && std::ranges::none_of(excluded, fits)) {
      selected.push_back(path);
    }
  }
  return selected;
}

// `filename` is empty for a directory.
Json with_path(Json parameters, const std::string& folder, const std::string& filename, const Cursor& git,
               const Templating& templating) {
  const std::vector<std::string_view> segments = split(folder, "/");
  Json path = {{"basename", segments.back()}, {"basenameNormalized", normalized_name(segments.back())}};
  if (!filename.empty()) {
    path["filename"] = filename;
    path["filenameNormalized"] = normalized_name(filename);
  }
  const std::string prefix = git["pathParamPrefix"].text();
  if (templating.nests()) {
    path["path"] = folder;
    path["segments"] = Json::array_t(segments.begin(), segments.end());
    const Json named = {{"path", path}};
    set_fields(parameters, prefix.empty() ? named : Json{{prefix, named}});
  } else {
    const std::string name = prefix.empty() ? "path" : prefix + ".path";
    parameters = flatten(parameters);
    set_fields(parameters, flatten({{name, path}}));
    parameters[name] = folder;
    for (std::size_t i = 0; i < segments.size(); ++i) {
      parameters[concat(name, '[', i, ']')] = segments[i];
    }
  }
  templating.add_values(git["values"], parameters);
  return templating.counted(std::move(parameters), git);
}

// The controller reads only the first document of a stream.
Json first_value(const std::string& bytes, const std::string& name) {
  try {
    return read_value(bytes, name);
  } catch (const Error&) {
    Documents stream = read_documents(bytes, name);
    if (stream.size() < 2) {
      throw;
    }
    return std::move(stream.front().value);
  }
}

ParameterSets read_parameter_file(const fs::path& root, const std::string& name) {
  Boundary(root).require_inside(root / name, name);
  const Json content = with_floats(first_value(read_file(root / name, name), name));
  ParameterSets sets = content.is_array() ? items_of(content) : ParameterSets(1, content);
  for (Json& parameters : sets) {
    if (parameters.is_null()) {
      parameters = Json::object();
    } else if (!parameters.is_object()) {
      throw Error(concat(name, ": a git generator's file must hold a map or a list of maps, but has ",
                         type_phrase(parameters)));
    }
  }
  return sets;
}

}  // namespace

ParameterSets generate_from_git(const Cursor& git, Context& context) {
  const bool by_directory = !git["directories"].items().empty();
  if (!by_directory && git["files"].items().empty()) {
    git.fail("must have directories or files");
  }
  const fs::path root = context.sources->git(git["repoURL"].required_text(), {.name = git["revision"].text()});
  const RepositoryListing& listing = listing_of(root, git, context);
  ParameterSets sets;
  if (by_directory) {
    for (const auto& folder :
         select_paths(listing.directories, git["directories"], directory_pattern, matches_directory)) {
      sets.push_back(with_path(Json::object(), folder, "", git, context.templating));
    }
    return sets;
  }
  for (const std::string& name : select_paths(listing.files, git["files"], file_pattern, matches_file)) {
    const fs::path file = name;
    const std::string folder = file.has_parent_path() ? file.parent_path().string() : ".";
    for (Json& parameters : read_parameter_file(root, name)) {
      sets.push_back(with_path(std::move(parameters), folder, file.filename().string(), git, context.templating));
    }
  }
  return sets;
}

}  // namespace rendergate::applicationset
