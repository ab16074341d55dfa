#include "plugin/loader/rules.h"

#include <set>

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "engine/gate/policy_set.h"
#include "engine/gate/unused_policies.h"
#include "engine/kube/object/resource.h"
#include "plugin/loader/facts_age.h"
#include "plugin/loader/facts_index.h"
#include "plugin/loader/slips.h"
#include "plugin/loader/snapshot_record.h"
#include "plugin/render/folder_listing.h"
#include "plugin/render/kustomize.h"

namespace rendergate {
namespace {

struct RulesPath {
  fs::path path;
  std::string name;
  Boundary boundary;
};

RulesPath resolve_rules_path(const std::string& given, const Repository& repository, MountVersions& mounts) {
  RulesPath place{.path = given, .name = given};
  if (given.starts_with(kRepositoryPrefix)) {
    if (!repository.distrust.empty()) {
      throw Error(concat("cannot use ", given, ": ", repository.distrust));
    }
    place.path = place_of_rules(given, repository.root);
    place.boundary = Boundary(repository.root);
    place.boundary.require_inside(place.path, given);
  }
  mounts.note(place.path);
  if (std::error_code failure; !fs::exists(place.path, failure)) {
    throw Error(concat(given, ": ", failure ? failure.message() : "no such file or folder"));
  }
  return place;
}

// An AdmissionConfiguration names its plugins' files by their paths on a control-plane node. A copy of it usually has
// those files beside it.
fs::path find_plugin_configuration(const fs::path& written, const fs::path& folder) {
  std::error_code ignored;
  return written.is_absolute() && !fs::exists(written, ignored) ? folder / written.filename() : folder / written;
}

void inline_plugin_configurations(Document& document, const fs::path& folder, const Boundary& boundary) {
  if (kind_of(document.value) != "AdmissionConfiguration") {
    return;
  }
  for (std::size_t i = 0; i < items_at(document.value, "plugins").size(); ++i) {
    Json& plugin = document.value["plugins"][i];
    const std::string written = text_at(plugin, "path");
    // The files of other plugins change no verdict, and need not have been copied.
    if (written.empty() || !field(plugin, "configuration").is_null() || text_at(plugin, "name") != "PodSecurity") {
      continue;
    }
    const fs::path file = find_plugin_configuration(written, folder);
    const std::string name = concat(document.source.describe(FieldPath{"plugins"} / i / "path"), ": ", written);
    boundary.require_inside(file, name);
    plugin["configuration"] = read_value(read_file(file, name), name);
    if (plugin["configuration"].is_null()) {
      throw Error(name + ": the file is empty");
    }
    plugin.erase("path");
  }
}

// How to read the files of one list of the config.
struct RulesReading {
  const Config& config;
  MountVersions& mounts;
  Strings& slips;

  // For facts. Policies are read without it, and are all documents.
  FactsCache* facts_index = nullptr;

  // If it is not null, a file in a folder that cannot be read is noted here and passed over.
  Strings* problems = nullptr;
};

GivenFacts read_objects(const FolderEntry& entry, const RulesReading& reading, const Boundary& boundary) {
  if (entry.type == FolderEntry::Type::chart) {
    throw Error(entry.name + " is a Helm chart; save the output of helm template, and name that file");
  }
  const bool is_file = entry.type == FolderEntry::Type::file;
  if (is_file && reading.facts_index != nullptr) {
    return read_facts_file(entry.path, entry.name, *reading.facts_index, reading.slips);
  }
  Documents documents = is_file ? read_noting_slips(read_file(entry.path, entry.name), entry.name, reading.slips)
                                : unwrap_lists(render_kustomization(
                                      entry.path, entry.name, {reading.config.kustomize_build_options}, boundary));
  return reading.facts_index != nullptr ? sort_facts(std::move(documents), reading.slips)
                                        : GivenFacts{std::move(documents)};
}

GivenFacts read_rules_entry(const FolderEntry& entry, const RulesReading& reading, const Boundary& boundary) {
  GivenFacts objects = read_objects(entry, reading, boundary);
  for (Document& document : objects.documents) {
    inline_plugin_configurations(
        document, entry.type == FolderEntry::Type::file ? entry.path.parent_path() : entry.path, boundary);
  }
  return objects;
}

// Lets a failure through if `problems` is null.
void noting_failure(Strings* problems, const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    if (problems == nullptr) {
      throw;
    }
    problems->push_back(concat("policies were left out, which only audit mode allows: ", error.what()));
  }
}

// The objects of each file or kustomization, by its real path.
using RulesByFile = std::vector<std::pair<fs::path, GivenFacts>>;

fs::path real_path_of(const fs::path& path) {
  std::error_code failure;
  const fs::path real = fs::canonical(path, failure);
  return failure ? path : real;
}

void warn_if_meant_as_rules(const std::string& unread, Strings& slips) {
  if (one_of(ascii_lower(fs::path(unread).extension().string()), {".yaml", ".yml", ".json", ".jsonnet", ".rego"})) {
    slips.push_back(unread + ":1: the file is not read, since its name does not end in .yaml, .yml or .json");
  }
}

RulesByFile read_rules_folder(const RulesPath& place, const RulesReading& reading) {
  FolderListing listing(place.boundary, reading.mounts);
  listing.add_tree(place.path, place.name);
  require_total_size(listing.entries(), place.name);
  for (const std::string& name : listing.other_files()) {
    warn_if_meant_as_rules(name, reading.slips);
  }
  RulesByFile found;
  for (const FolderEntry& entry : listing.entries()) {
    if (entry.path.extension() == ".jsonnet") {
      warn_if_meant_as_rules(entry.name, reading.slips);
    } else {
      noting_failure(reading.problems, [&] {
        GivenFacts objects = read_rules_entry(entry, reading, place.boundary);
        // A folder may also hold files that are no objects at all, such as the config.
        std::erase_if(objects.documents, [](const Document& document) { return !resembles_object(document.value); });
        if (reading.problems != nullptr) {
          std::ranges::for_each(objects.documents, require_object);
        }
        found.emplace_back(real_path_of(entry.path), std::move(objects));
      });
    }
  }
  return found;
}

RulesByFile read_rules_path(const RulesPath& place, const RulesReading& reading) {
  if (fs::is_directory(place.path)) {
    return read_rules_folder(place, reading);
  }
  const FolderEntry entry = is_kustomization_file(place.path) ? kustomization_entry(place.path, place.name)
                                                              : FolderEntry{.path = place.path, .name = place.name};
  RulesByFile found;
  found.emplace_back(real_path_of(entry.path), read_rules_entry(entry, reading, place.boundary));
  return found;
}

void require_policies(const RulesByFile& found, const std::string& given) {
  bool any = false;
  std::string near_miss;
  for (const auto& [file, objects] : found) {
    for (const Document& document : objects.documents) {
      require_object(document);
      any = any || is_policy(document.value);
      if (const std::optional<Finding> unused = unused_in_policy_path(document.value)) {
        near_miss = concat('\n', document.source.describe(), ": ", unused->message);
      }
    }
  }
  if (!any) {
    throw Error(given + " holds no policy, so it would admit everything; check the path, or leave it out" + near_miss);
  }
}

// A failed `kubectl get > file` leaves a blank file, and without its facts the run would admit what they forbid. A file
// that holds an empty List is taken as meant.
void refuse_failed_export(const RulesByFile& found, const std::string& given) {
  const auto is_blank = [&](const auto& each) {
    return each.second.documents.empty() && each.second.stored.empty() && fs::is_regular_file(each.first) &&
           trim(read_file(each.first, given)).empty();
  };
  if (!found.empty() && std::ranges::all_of(found, is_blank)) {
    throw Error(given + " is empty, as a failed export would leave it; fill it, or leave it out");
  }
}

// A file that two paths reach counts once.
void append_unseen(GivenFacts& to, RulesByFile&& found, std::set<fs::path>& seen) {
  for (auto& [file, objects] : found) {
    if (seen.insert(file).second) {
      append_documents(to.documents, std::move(objects.documents));
      std::ranges::move(objects.stored, std::back_inserter(to.stored));
    }
  }
}

Documents load_policies(const Repository& repository, const RulesReading& reading) {
  GivenFacts policies;
  std::set<fs::path> seen;
  for (const std::string& given : reading.config.policies) {
    const RulesPath place = resolve_rules_path(given, repository, reading.mounts);
    noting_failure(reading.problems, [&] {
      RulesByFile found = read_rules_path(place, reading);
      require_policies(found, given);
      append_unseen(policies, std::move(found), seen);
    });
  }
  return std::move(policies.documents);
}

GivenFacts load_facts(const Config& config, const Repository& repository, MountVersions& mounts, Strings& slips) {
  GivenFacts facts;
  FactsCache index;
  std::vector<FactsFile> files;
  std::set<fs::path> seen;
  for (const std::string& given : config.cluster) {
    RulesByFile found = read_rules_path(resolve_rules_path(given, repository, mounts), {config, mounts, slips, &index});
    refuse_failed_export(found, given);
    for (const auto& [file, held] : found) {
      files.push_back({file, find_snapshot_record(held.documents) != nullptr});
    }
    append_unseen(facts, std::move(found), seen);
  }
  if (config.cluster_max_age) {
    require_fresh_facts(files, *config.cluster_max_age);
  }
  if (config.settings.cluster_complete) {
    require_complete_snapshots(facts.documents);
  }
  std::stable_partition(facts.stored.begin(), facts.stored.end(),
                        [](const auto& object) { return !object->outline.is_null(); });
  return facts;
}

// After a mount is swapped, policies and facts are read again. The config cannot be, since the run has acted on it.
void require_same_config(const Config& config, MountVersions& mounts) {
  if (config.mounted) {
    const auto& [file, bytes] = *config.mounted;
    mounts.note(file);
    if (read_file(file, file.string()) != bytes) {
      throw Error(file.string() + ": the config changed while its policies and facts were read; run again");
    }
  }
}

}  // namespace

fs::path place_of_rules(const std::string& given, const fs::path& checkout) {
  return given.starts_with(kRepositoryPrefix)
             ? checkout / fs::path(given.substr(kRepositoryPrefix.size())).relative_path()
             : fs::path(given);
}

Repository enclosing_repository(const fs::path& path) {
  std::error_code ignored;
  for (fs::path folder = fs::weakly_canonical(fs::absolute(path, ignored), ignored); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) {
      return {.root = folder};
    }
  }
  return {.root = "."};
}

std::string name_in_checkout(const fs::path& path) {
  std::error_code unreadable;
  return fs::proximate(path, enclosing_repository(path).root, unreadable).string();
}

Rules load_rules(const Config& config, const Repository& repository) {
  Rules rules;
  read_from_steady_mounts("the policies and facts", [&](MountVersions& mounts) {
    require_same_config(config, mounts);
    rules = {};
    rules.policies = load_policies(
        repository, {config, mounts, rules.slips, nullptr, config.settings.audit ? &rules.problems : nullptr});
    rules.facts = load_facts(config, repository, mounts, rules.slips);
  });
  // Two paths may reach one file.
  std::set<std::string> seen;
  std::erase_if(rules.slips, [&](const std::string& slip) { return !seen.insert(slip).second; });
  return rules;
}

}  // namespace rendergate
