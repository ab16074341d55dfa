#include "plugin/render/helm_dependencies.h"

#include <set>

#include "engine/base/error.h"
#include "engine/base/version_range.h"
#include "engine/document/yaml_reader.h"
#include "engine/document/yaml_writer.h"
#include "plugin/render/chart_dependency.h"
#include "plugin/sources/chart_folder.h"
#include "plugin/sources/url.h"
#include "plugin/system/process.h"

namespace rendergate {
namespace {

constexpr int kDeepestStandIn = 8;

std::set<std::string> remote_repositories(const fs::path& chart, const std::string& name) {
  std::set<std::string> repositories;
  for (ChartDependency& dependency : all_dependencies(chart, name)) {
    if (dependency.is_remote()) {
      repositories.insert(std::move(dependency.repository));
    }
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

// The version that helm dependency build would take: the lock file's, if there is one.
std::string locked_version(const ChartDependency& declared, const std::vector<ChartDependency>& locked,
                           const std::string& name) {
  const auto found = std::ranges::find_if(locked, [&](const ChartDependency& each) {
    return each.name == declared.name &&
           (each.version == declared.version || version_in_range(each.version, declared.version).value_or(true));
  });
  if (found != locked.end()) {
    return found->version;
  }
  if (!locked.empty()) {
    throw Error(
        concat(name, ": the lock file has no ", declared.name, ' ', declared.version, "; run helm dependency update"));
  }
  return declared.version;
}

// Builds the dependencies of one chart in a copy of it.
class DependencyBuild {
 public:
  DependencyBuild(std::string name, fs::path scratch, const Sources* sources, int depth)
      : name_(std::move(name)), scratch_(std::move(scratch)), sources_(sources), depth_(depth) {}

  fs::path run(const fs::path& chart, const Boundary& boundary) && {
    const fs::path real = fs::canonical(chart);
    const fs::path mirror = scratch_ / "mirror";
    for (const ChartDependency& dependency : all_dependencies(real, name_)) {
      if (dependency.is_local()) {
        mirror_local_dependency(dependency.repository, real, mirror, boundary);
      }
    }
    copy_ = mirror_folder(real, mirror);
    if (has_stand_in_dependency(copy_, name_, sources_)) {
      point_at_stand_ins();
    }
    Completion completion = run_helm();
    completion.errors = replace_all(completion.errors, mirror.string(), "");
    std::move(completion).take_output("helm dependency build " + name_);
    return copy_;
  }

 private:
  // Rewrites the copy's list of dependencies. The lock file would no longer match, so its versions move into the list.
  void point_at_stand_ins() {
    const std::vector<ChartDependency> locked = dependencies_in(copy_, name_, kLockFiles);
    for (const std::string& file : kDependencyFiles) {
      if (!fs::exists(copy_ / file)) {
        continue;
      }
      Json metadata = read_value(read_file(copy_ / file, path_name(name_, file)), path_name(name_, file));
      if (!items_at(metadata, "dependencies").empty()) {
        for (Json& entry : metadata["dependencies"].writable_items()) {
          point_at_stand_in(entry, locked);
        }
        write_file(copy_ / file, to_yaml(metadata));
      }
    }
    for (const std::string& file : kLockFiles) {
      fs::remove(copy_ / file);
    }
  }

  void point_at_stand_in(Json& entry, const std::vector<ChartDependency>& locked) {
    ChartDependency wanted{text_at(entry, "name"), text_at(entry, "repository"), version_in(entry)};
    if (!wanted.is_remote()) {
      return;
    }
    entry["version"] = wanted.version = locked_version(wanted, locked, name_);
    require_chart_name(wanted.name);
    const fs::path place = scratch_ / concat("dependency-", ++count_);
    fs::path folder;
    if (sources_->has_stand_in_for_chart(wanted.repository, wanted.name)) {
      folder = complete_stand_in(sources_->chart(wanted.repository, wanted.name, wanted.version), wanted.name, place);
    } else if (const auto held = find_chart_in(copy_ / "charts", wanted.name, wanted.version); !held) {
      return;
    } else if (fs::is_directory(*held)) {
      entry.erase("repository");
      return;
    } else {
      folder = unpack_chart(*held, place);
    }
    entry["repository"] = concat(kLocalScheme, fs::canonical(folder).string());
    // A stand-in's folder serves any version, and Helm would refuse one that is out of range.
    entry["version"] = version_of_chart(folder, wanted.name);
  }

  // A published chart holds its own dependencies. A folder may not, and Helm would leave them out without a word.
  fs::path complete_stand_in(const fs::path& folder, const std::string& name, const fs::path& place) const {
    const Boundary boundary(fs::canonical(folder).parent_path());
    boundary.require_tree_inside(folder, name);
    if (std::ranges::all_of(dependencies_in(folder, name, kDependencyFiles), [&](const ChartDependency& each) {
          return find_chart_in(folder / "charts", each.name, each.version).has_value();
        })) {
      return folder;
    }
    if (depth_ >= kDeepestStandIn) {
      throw Error(concat(name, ": the stand-ins of dependencies are nested more than ", kDeepestStandIn, " deep"));
    }
    return DependencyBuild(folder.string(), place, sources_, depth_ + 1).run(folder, boundary);
  }

  Completion run_helm() const {
    // The home folder may be read-only, and other runs may be using its cache.
    Invocation build{.program = "helm",
                     .arguments = {"dependency", "build", "."},
                     .folder = copy_,
                     .environment = {{"HELM_CACHE_HOME", (scratch_ / "cache").string()}}};
    const std::set<std::string> repositories = remote_repositories(copy_, name_);
    if (repositories.empty()) {
      // Helm would fetch the index of every repository that the user has added.
      build.arguments.emplace_back("--skip-refresh");
    } else if (is_offline(sources_)) {
      const std::string url = without_credentials(*repositories.begin(), *repositories.begin());
      throw Unevaluated(
          concat(path_name(name_, "Chart.yaml"), ": a dependency would have to be fetched from ", url),
          concat("pass --source ", url, "=DIR, run without --offline, or run helm dependency build first"));
    }
    Completion completion = run_program(build);
    if (completion.status != 0 && has_substring(completion.errors, "no repository definition")) {
      build.environment["HELM_REPOSITORY_CONFIG"] = (scratch_ / "repositories.yaml").string();
      add_repositories(repositories, build);
      completion = run_program(build);
    }
    return completion;
  }

  std::string name_;
  fs::path scratch_;
  const Sources* sources_;
  int depth_;
  fs::path copy_;
  int count_ = 0;
};

}  // namespace

bool reports_missing_dependency(std::string_view helm_errors) {
  return has_substring(helm_errors, "but missing in charts");
}

bool has_stand_in_dependency(const fs::path& chart, const std::string& name, const Sources* sources) {
  return sources != nullptr && !sources->options().stand_ins.empty() &&
         std::ranges::any_of(dependencies_in(chart, name, kDependencyFiles), [&](const ChartDependency& each) {
           return each.is_remote() && sources->has_stand_in_for_chart(each.repository, each.name);
         });
}

fs::path copy_with_dependencies(const fs::path& chart, const std::string& name, const fs::path& scratch,
                                const Boundary& boundary, const Sources* sources) {
  return DependencyBuild(name, scratch, sources, 0).run(chart, boundary);
}

}  // namespace rendergate
