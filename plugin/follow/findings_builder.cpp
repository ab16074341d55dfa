#include "plugin/follow/findings_builder.h"

#include "engine/kube/object/secret.h"
#include "plugin/loader/rules.h"
#include "plugin/render/helm.h"

namespace rendergate::follow {
namespace {

const App* listed_parent_of(const App& app) {
  return app.parent == nullptr || is_listed(*app.parent) ? app.parent : listed_parent_of(*app.parent);
}

// A slip in a path or a selector would otherwise pass every app unseen.
std::optional<Result> warning_if_barren(const App& app) {
  Finding finding{.status = Status::warn, .check = Check::render};
  if (app.kind == AppKind::root && app.children.empty()) {
    finding.message = "--follow found no app, so only the objects of the path itself were judged";
    finding.hint =
        "name a path that declares an Application, an ApplicationSet, a Kustomization, a HelmRelease or a ResourceSet";
    return Result{std::move(finding)};
  }
  if (app.kind == AppKind::application_set && app.problems.empty() && app.render.documents.empty()) {
    finding.message = "its generators give no Application, so none was judged";
    finding.hint = "check their paths, elements and selectors";
    return result_about(app.declaration, std::move(finding));
  }
  return std::nullopt;
}

std::string full_name_of(const App& app) {
  return ResourceId::of(app.declaration.value, namespace_of(app.declaration.value)).to_string();
}

// A problem does not fail the run if it is waived, or if audit mode only could not load a policy.
bool excuses_problems(const App& app, const Settings& settings) {
  return std::ranges::all_of(app.problems, [&](const Finding& problem) {
    const Waiver* waiver =
        find_waiver(settings.waivers, problem, result_about(app.declaration, {}).resource, app.name());
    return (waiver != nullptr && !waiver->has_expired) || (settings.audit && problem.check == Check::policy);
  });
}

AppliedApp applied_by(const std::string& tree, const App& app) {
  // A folder is named by the path that leads to it, which may be another in the base's copy. Its destination is not.
  const bool is_folder = app.kind == AppKind::folder;
  AppliedApp applied{.key = is_folder ? cluster_key(tree, app) : concat(tree, '\n', full_name_of(app)),
                     .cluster = cluster_key(tree, app),
                     .declaration = app.declaration.value,
                     .folders = app.folders,
                     .is_rendered = std::ranges::count(app.problems, Check::render, &Finding::check) == 0};
  if (is_folder) {
    ensure_field(applied.declaration, "metadata", "name") = name_in_checkout(app.name());
  }
  for (const App* above = app.parent; above != nullptr; above = above->parent) {
    applied.ancestors.push_back(concat(tree, '\n', full_name_of(*above)));
  }
  for (fs::path& folder : applied.folders) {
    folder = fs::absolute(folder);
  }
  return applied;
}

}  // namespace

bool is_listed(const App& app) {
  return app.kind != AppKind::root && (app.kind != AppKind::application_set || !app.problems.empty());
}

const Settings& settings_of(const App& app, const Setup& setup) {
  return app.profile != nullptr ? app.profile->settings : setup.settings;
}

void FindingsBuilder::count_names(const std::string& tree, const Apps& apps) {
  for (const App& app : apps) {
    if (is_listed(app)) {
      ++apps_named_[app.name()][tree];
    }
  }
}

void FindingsBuilder::add(const std::string& tree, const SyncOrder& order, const App& app, Judgement judgement) {
  const Settings& settings = settings_of(app, setup_);
  const std::string id = is_listed(app) ? id_of(tree, app) : "";
  add_render_warnings(app.render.warnings, settings, judgement);
  for (const Finding& problem : app.problems) {
    judgement.results.add(result_about(app.declaration, problem), settings.enforcement(), judgement.results.begin());
  }
  if (const std::optional<Result> warning = warning_if_barren(app)) {
    judgement.results.add(*warning, settings.enforcement(), judgement.results.begin());
  }
  judgement.results.decide_again(settings.enforcement(app.name()));
  for (Result& result : judgement.results) {
    result.app = id;
    if (app.parent != nullptr) {
      result.values = replace_all(result.values, kInlineValues, app.declaration.source.describe());
    }
    for (std::size_t i = 0; i < settings.waivers.size(); ++i) {
      if (is_problem(result.finding) && settings.waivers[i].matches(result.finding, result.resource, app.name())) {
        used_waivers_.insert(i);
      }
    }
  }
  for (Placement& placement : judgement.placements) {
    placement.app = id;
  }
  if (is_listed(app)) {
    findings_.apps.push_back(describe(tree, app, judgement));
    findings_.apps.back().wave = order.wave_of(app);
  }
  findings_.resource_count += judgement.documents.size();
  if (setup_.keeps_objects) {
    AppliedApp& applied = findings_.applied.emplace_back(applied_by(tree, app));
    applied.id = id;
    applied.left_alone = app.left_alone;
    applied.take_objects(judgement);
  }
  findings_.judgement.absorb(judgement);
}

void FindingsBuilder::warn_of_unread(const App& app) {
  add_render_warnings(
      {concat(kind_of(app.declaration.value), ' ', app.name(),
              " could not be read, so its policies and facts are missing: ", app.problems.front().message)},
      setup_.settings, findings_.judgement);
}

void FindingsBuilder::warn_of_unused_waivers() {
  const std::vector<Waiver>& waivers = setup_.settings.waivers;
  for (std::size_t i = 0; i < waivers.size(); ++i) {
    if (!used_waivers_.contains(i)) {
      const Finding unused{.status = Status::warn,
                           .check = Check::policy,
                           .policy = "waivers",
                           .rule = "unused",
                           .message = concat("this waiver matched nothing: ", waivers[i].reason),
                           .hint = "remove it from the config, or correct its match"};
      findings_.judgement.results.add({.finding = unused, .file = waivers[i].file, .line = waivers[i].line},
                                      {.audit = setup_.settings.audit, .strict = setup_.settings.strict});
    }
  }
}

Findings FindingsBuilder::finish() && {
  // With --app, a waiver may be for an app that was not judged.
  if (setup_.app_patterns.empty()) {
    warn_of_unused_waivers();
  }
  for (const char* followed : {"Application", "ApplicationSet", "Kustomization", "HelmRelease", "ResourceSet"}) {
    std::erase(findings_.judgement.opaque_kinds, followed);
  }
  std::stable_partition(findings_.judgement.results.begin(), findings_.judgement.results.end(),
                        [](const Result& result) { return result.app.empty(); });
  return std::move(findings_);
}

std::string FindingsBuilder::id_of(const std::string& tree, const App& app) const {
  const std::map<std::string, int>& by_tree = apps_named_.at(app.name());
  return concat(by_tree.size() > 1 ? tree + ": " : "", by_tree.at(tree) == 1 ? app.name() : full_name_of(app));
}

AppReport FindingsBuilder::describe(const std::string& tree, const App& app, const Judgement& judgement) const {
  AppReport described{.name = app.name(),
                      .qualified_name = id_of(tree, app),
                      .kind = kind_of(app.declaration.value),
                      .namespace_name = namespace_of(app.declaration.value),
                      .resource_count = judgement.documents.size(),
                      .gated_by = std::string(app.gated_by ? to_string(*app.gated_by) : ""),
                      .profile = app.profile != nullptr ? app.profile->name : "",
                      .cluster = tree,
                      .is_excused = !app.problems.empty() && excuses_problems(app, settings_of(app, setup_))};
  for (const App* above = listed_parent_of(app); above != nullptr; above = listed_parent_of(*above)) {
    described.parent = described.depth++ == 0 ? id_of(tree, *above) : described.parent;
  }
  if (judgement.denied()) {
    described.verdict = AppReport::Verdict::denied;
  } else if (!app.problems.empty()) {
    described.verdict = AppReport::Verdict::unevaluated;
  }
  if (setup_.settings.explain) {
    described.manifest = app.declaration.value;
    described.objects = Json::array();
    for (const Document& document : app.render.documents) {
      described.objects.push_back(mask_secret(document.value));
    }
  }
  return described;
}

}  // namespace rendergate::follow
