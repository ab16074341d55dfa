#include "plugin/change/compare.h"

#include <map>
#include <set>

#include "engine/admission/apply.h"
#include "engine/kube/object/secret.h"
#include "plugin/follow/app_origin.h"
#include "plugin/render/kustomize.h"

namespace rendergate::change {
namespace {

using follow::AppliedApp;
using AppsByKey = std::map<std::string_view, const AppliedApp*>;
using ObjectsById = std::map<ResourceId, const AppliedApp::Object*>;

AppsByKey apps_by_key(const std::vector<AppliedApp>& apps) {
  AppsByKey found;
  for (const AppliedApp& app : apps) {
    found[app.key] = &app;
  }
  return found;
}

const AppliedApp* counterpart(const AppsByKey& apps, std::string_view key) {
  const auto found = apps.find(key);
  return found == apps.end() ? nullptr : found->second;
}

// Of two objects with one name, the last is applied.
ObjectsById objects_by_id(const AppliedApp* app) {
  ObjectsById found;
  for (std::size_t i = 0; app != nullptr && i < app->objects.size(); ++i) {
    found[app->objects[i].id.without_version()] = &app->objects[i];
  }
  return found;
}

// What goes with an object of this kind when it is deleted. Empty if nothing that cannot be made again.
std::string_view lost_with(const ResourceId& resource) {
  static const std::map<GroupKind, std::string_view> kLosses = {
      {{"", "Namespace"}, "all that is in it"},
      {{"", "PersistentVolumeClaim"}, "its data, unless the volume is retained"},
      {{"", "PersistentVolume"}, "the way to its data"},
      {{"apiextensions.k8s.io", "CustomResourceDefinition"}, "every object of its kind"}};
  const auto found = kLosses.find({group_of(resource.api_version), resource.kind});
  return found == kLosses.end() ? "" : found->second;
}

// Argo CD has one mark for an object that leaves its app, and another for one whose app goes.
bool is_marked_to_stay(const Json& object, bool app_stays) {
  return has_own_sync_option(object, app_stays ? "Prune=false" : "Delete=false") ||
         has_flux_policy(object, "kustomize.toolkit.fluxcd.io/prune", "disabled");
}

// Whether the value, at any depth, refers to the object by its kind and name.
bool refers_to(const Json& value, const ResourceId& resource) {
  return (text_at(value, "name") == resource.name && text_at(value, "kind") == resource.kind) ||
         any_child(value, [&](const Json& part) { return refers_to(part, resource); });
}

class Comparer {
 public:
  Comparer(follow::Findings& head, const follow::Findings& base, const BaseTree& tree, const Settings& settings)
      : head_(head), base_(base), tree_(tree), settings_(settings) {}

  // The base's results under the working tree's ids, without those of apps that it could not judge.
  Results comparable_results() const {
    StringMap ids;
    std::set<std::string_view> unjudged;
    for (const AppliedApp& app : base_.applied) {
      const AppliedApp* now = counterpart(head_apps_, app.key);
      ids[app.id] = now != nullptr ? now->id : app.id;
      if (app.is_rendered && is_out_of_sight(app) && !app.id.empty()) {
        unjudged.insert(app.id);
      }
    }
    Results results = base_.judgement.results;
    results.unlist_if([&](const Result& result) { return unjudged.contains(result.app); });
    for (Result& result : results) {
      result.app = result.app.empty() ? "" : ids.at(result.app);
    }
    return results;
  }

  void add_diffs() {
    std::set<std::pair<std::string_view, ResourceId>> kept;
    for (const AppliedApp& app : head_.applied) {
      const ObjectsById before = objects_by_id(counterpart(base_apps_, app.key));
      const ObjectsById now = objects_by_id(&app);
      for (const AppliedApp::Object& object : app.objects) {
        const ResourceId id = object.id.without_version();
        kept.emplace(app.cluster, id);
        if (now.at(id) == &object) {
          add_diff(app.id, before.contains(id) ? before.at(id) : nullptr, &object);
        }
      }
    }
    for (const AppliedApp& app : base_.applied) {
      const AppliedApp* successor = counterpart(head_apps_, app.key);
      const ObjectsById now = objects_by_id(successor);
      for (const auto& [id, object] : is_out_of_sight(app) ? ObjectsById() : objects_by_id(&app)) {
        if (successor != nullptr && successor->left_alone.contains(id)) {
          continue;
        }
        const std::string& app_id = successor != nullptr ? successor->id : app.id;
        if (!now.contains(id)) {
          add_diff(app_id, object, nullptr);
        }
        if (!kept.contains({app.cluster, id}) && !lost_with(object->id).empty() &&
            !is_marked_to_stay(object->document.value, successor != nullptr)) {
          warn_of_removal(app_id, name_of(app.declaration), *object);
        }
      }
    }
  }

  // An unevaluated app is excused if the base had it just so.
  void settle_verdicts() {
    std::set<std::string_view> denied;
    std::set<std::string_view> touched;
    for (const AppliedApp& app : head_.applied) {
      if (!app.is_rendered && is_touched(app)) {
        touched.insert(app.id);
      }
    }
    std::set<std::string_view> unrendered;
    std::set<std::string_view> newly_unevaluated;
    for (Result& result : head_.judgement.results) {
      if (result.finding.status == Status::unevaluated && result.novelty != Novelty::fixed) {
        if (result.finding.check == Check::render) {
          unrendered.insert(result.app);
          result.novelty = touched.contains(result.app) ? Novelty::fresh : result.novelty;
        }
        if (result.novelty == Novelty::fresh) {
          newly_unevaluated.insert(result.app);
        }
      }
      if (result.blocking) {
        denied.insert(result.app);
      }
    }
    for (AppReport& app : head_.apps) {
      if (denied.contains(app.id())) {
        app.verdict = AppReport::Verdict::denied;
      } else if (app.verdict == AppReport::Verdict::unevaluated || unrendered.contains(app.id())) {
        app.verdict = AppReport::Verdict::unevaluated;
        app.is_excused = app.is_excused || !newly_unevaluated.contains(app.id());
      } else {
        app.verdict = AppReport::Verdict::admitted;
      }
    }
  }

  Comparison comparison;

 private:
  // Whether the working tree could not render this app of the base, or one above it, so that its fate is unknown.
  bool is_out_of_sight(const AppliedApp& app) const {
    const auto is_unrendered = [&](const std::string& key) {
      const AppliedApp* now = counterpart(head_apps_, key);
      return now != nullptr && !now->is_rendered;
    };
    return is_unrendered(app.key) ||
           (!head_apps_.contains(app.key) && std::ranges::any_of(app.ancestors, is_unrendered));
  }

  bool is_touched(const AppliedApp& app) const {
    const AppliedApp* before = counterpart(base_apps_, app.key);
    if (before == nullptr || before->declaration != app.declaration) {
      return true;
    }
    for (const fs::path& folder : app.folders) {
      for (const fs::path& path : follow::paths_read_from(folder)) {
        if (!is_kustomization(path) && !tree_.changed_files(path).empty()) {
          return true;
        }
      }
    }
    return std::ranges::any_of(comparison.diffs, [&](const ObjectDiff& each) {
      return refers_to(field(app.declaration, "spec"), each.resource);
    });
  }

  void add_diff(const std::string& app, const AppliedApp::Object* before, const AppliedApp::Object* now) {
    using enum ObjectDiff::Action;
    const Json& old_value = before != nullptr ? before->document.value : null_json();
    const Json& new_value = now != nullptr ? now->document.value : null_json();
    if (old_value == new_value) {
      return;
    }
    const AppliedApp::Object& either = now != nullptr ? *now : *before;
    const bool is_sensitive = either.is_sensitive || (before != nullptr && before->is_sensitive);
    ObjectDiff& diff = comparison.diffs.emplace_back(
        ObjectDiff{app, either.id, changed, is_sensitive ? "" : diff_objects(old_value, new_value)});
    if (before == nullptr || now == nullptr) {
      diff.action = before == nullptr ? added : removed;
    }
    if (is_policy(either.document.value) && !base_.applied.empty() && !head_.apps.empty()) {
      comparison.rule_files.push_back(either.document.source.file);
    }
  }

  void warn_of_removal(const std::string& app, const std::string& app_name, const AppliedApp::Object& object) {
    Result result = result_about(
        object.document, {.status = Status::warn,
                          .check = Check::sync,
                          .policy = "prune",
                          .message = concat("the change removes it, and pruning it takes ", lost_with(object.id)),
                          .hint = "if it must stay, keep it, or first mark it so that it is not pruned"});
    result.resource = object.id;
    result.app = app;
    result.novelty = Novelty::fresh;
    head_.judgement.results.add(std::move(result), settings_.enforcement(app_name));
  }

  follow::Findings& head_;
  const follow::Findings& base_;
  const BaseTree& tree_;
  const Settings& settings_;
  const AppsByKey head_apps_ = apps_by_key(head_.applied);
  const AppsByKey base_apps_ = apps_by_key(base_.applied);
};

}  // namespace

std::string_view to_string(ObjectDiff::Action action) {
  constexpr std::array kActions = {"added", "changed", "removed"};
  return kActions.at(static_cast<std::size_t>(action));
}

Comparison compare(follow::Findings& head, const follow::Findings& base, const BaseTree& tree,
                   const Settings& settings) {
  Comparer comparer(head, base, tree, settings);
  match_results(head.judgement.results, comparer.comparable_results());
  comparer.add_diffs();
  comparer.settle_verdicts();
  return std::move(comparer.comparison);
}

}  // namespace rendergate::change
