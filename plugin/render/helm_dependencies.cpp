#include "plugin/render/helm_dependencies.h"

#include <set>

#include "engine/base/error.h"
#include "engine/base/semver.h"
#include "engine/base/unevaluated.h"
#include "engine/document/yaml_reader.h"
#include "plugin/render/go_keys.h"
#include "plugin/system/process.h"

namespace rendergate {
namespace {

constexpr std::string_view kLocalScheme = "file://";

struct ChartDependency {
  std::string repository;
  std::string version;
};

void add_dependencies(const Json& listed, std::vector<ChartDependency>& found) {
  for (const Json& dependency : items_of(listed)) {
    for (const auto& [key, value] : members_of(dependency)) {
      if (folded_key(key) == "repository") {
        found.push_back({text_of(value), text_at(dependency, "version")});
      }
    }
  }
}

std::vector<ChartDependency> dependencies_in(const fs::path& chart, const std::string& name, const Strings& files) {
  std::vector<ChartDependency> found;
  for (const std::string& file : files) {
    if (!fs::exists(chart / file)) {
      continue;
    }
    const std::string file_name = path_name(name, file);
    for (const Document& document : read_documents(read_file(chart / file, file_name), file_name)) {
      for (const auto& [key, value] : members_of(document.value)) {
        if (folded_key(key) == "dependencies") {
          add_dependencies(value, found);
        }
      }
    }
  }
  return found;
}

std::set<std::string> dependency_repositories(const fs::path& chart, const std::string& name) {
  std::set<std::string> repositories;
  for (ChartDependency& dependency :
       dependencies_in(chart, name, {"Chart.yaml", "requirements.yaml", "Chart.lock", "requirements.lock"})) {
    repositories.insert(std::move(dependency.repository));
  }
  return repositories;
}

// Copies what links lead to, so that nothing written to the copy can reach the original.
void copy_tree(const fs::path& from, const fs::path& to, std::set<fs::path>& parents) {
  const fs::path real = fs::canonical(from);
  if (!parents.insert(real).second) {
    throw Error(from.string() + ": a symbolic link leads back to a folder that holds it");
  }
  fs::create_directories(to);
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path target = to / entry.path().filename();
    if (entry.is_directory() && entry.path().filename() != ".git") {
      copy_tree(entry.path(), target, parents);
    } else if (entry.is_regular_file() && fs::copy_file(entry.path(), target, fs::copy_options::skip_existing)) {
      fs::permissions(target, fs::perms::owner_write, fs::perm_options::add);
    }
  }
  parents.erase(real);
}

// Keeps the whole path below `mirror`, so that relative paths between the copies still hold.
fs::path mirror_folder(const fs::path& folder, const fs::path& mirror) {
  fs::path copy = mirror / folder.relative_path();
  std::set<fs::path> parents;
  copy_tree(folder, copy, parents);
  return copy;
}

void mirror_local_dependency(const std::string& repository, const fs::path& chart, const fs::path& mirror,
                             const Boundary& boundary) {
  const fs::path written = repository.substr(kLocalScheme.size());
  const fs::path folder = (chart / written).lexically_normal();
  boundary.require_tree_inside(folder, "the dependency " + repository);
  // From the copy, a path that climbs past the root would lead somewhere else than it does from the chart.
  const fs::path from_root = (chart.relative_path() / written).lexically_normal();
  if (from_root.string().starts_with("../")) {
    throw Error(concat("the dependency ", repository, " leads outside the repository"));
  }
  if (written.is_relative() && fs::exists(folder / "Chart.yaml")) {
    mirror_folder(folder, mirror);
  }
}

// With a lock file, Helm fetches only from repositories that were added. They go in a list of our own.
void add_repositories(const std::set<std::string>& repositories, const Invocation& build) {
  int count = 0;
  for (const std::string& url : repositories) {
    if (url.starts_with("https://") || url.starts_with("http://")) {
      Invocation add = build;
      add.arguments = {"repo", "add", concat("dependency-", ++count), url};
      run_program(add).take_output("helm repo add " + url);
    }
  }
}

}  // namespace

bool reports_missing_dependency(std::string_view helm_errors) {
  return has_substring(helm_errors, "but missing in charts");
}

std::vector<fs::path> local_dependencies(const fs::path& chart, const std::string& name) {
  std::vector<fs::path> folders;
  for (const std::string& repository : dependency_repositories(chart, name)) {
    if (repository.starts_with(kLocalScheme)) {
      folders.push_back((fs::canonical(chart) / repository.substr(kLocalScheme.size())).lexically_normal());
    }
  }
  return folders;
}

bool dependencies_are_pinned(const fs::path& chart, const std::string& name) {
  const std::vector<ChartDependency> locked = dependencies_in(chart, name, {"Chart.lock", "requirements.lock"});
  return std::ranges::all_of(
      locked.empty() ? dependencies_in(chart, name, {"Chart.yaml", "requirements.yaml"}) : locked,
      [](const ChartDependency& each) {
        return each.repository.empty() || each.repository.starts_with(kLocalScheme) ||
               (has_substring(each.repository, "://") &&
                SemanticVersion::parse(each.version.substr(each.version.starts_with('v') ? 1 : 0)).has_value());
      });
}

void require_local_dependencies(const fs::path& chart, const std::string& name) {
  for (const std::string& repository : dependency_repositories(chart, name)) {
    if (!repository.empty() && !repository.starts_with(kLocalScheme)) {
      throw Unevaluated(
          concat(path_name(name, "Chart.yaml"), ": a dependency would have to be fetched from ", repository),
          "run without --offline, or run helm dependency build first");
    }
  }
}

fs::path copy_with_dependencies(const fs::path& chart, const std::string& name, const fs::path& scratch,
                                const Boundary& boundary) {
  const fs::path real = fs::canonical(chart);
  const fs::path mirror = scratch / "mirror";
  const std::set<std::string> repositories = dependency_repositories(real, name);
  for (const std::string& repository : repositories) {
    if (repository.starts_with(kLocalScheme)) {
      mirror_local_dependency(repository, real, mirror, boundary);
    }
  }
  // The home folder may be read-only, and other runs may be using its cache.
  Invocation build{.program = "helm",
                   .arguments = {"dependency", "build", "."},
                   .folder = mirror_folder(real, mirror),
                   .environment = {{"HELM_CACHE_HOME", (scratch / "cache").string()}}};
  Completion completion = run_program(build);
  if (completion.status != 0 && has_substring(completion.errors, "no repository definition")) {
    build.environment["HELM_REPOSITORY_CONFIG"] = (scratch / "repositories.yaml").string();
    add_repositories(repositories, build);
    completion = run_program(build);
  }
  completion.errors = replace_all(completion.errors, mirror.string(), "");
  std::move(completion).take_output("helm dependency build " + name);
  return build.folder;
}

}  // namespace rendergate
