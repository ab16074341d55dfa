#include "plugin/follow/discovery.h"

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "engine/base/error.h"
#include "engine/base/parallel.h"
#include "plugin/follow/app_origin.h"
#include "plugin/follow/progress.h"
#include "plugin/follow/self_managed.h"
#include "plugin/gitops/applicationset/application_set.h"
#include "plugin/gitops/argocd/application.h"
#include "plugin/gitops/flux/gated_artifact.h"
#include "plugin/loader/rules.h"
#include "plugin/render/api_versions.h"
#include "plugin/render/expansion.h"

namespace rendergate::follow {
namespace {

constexpr int kMostAppDepth = 32;

// The values that a root's own app names may change that app again.
constexpr int kMostRootChanges = 4;
constexpr std::size_t kAppsWorthScouting = 100;
constexpr int kDepthWorthScouting = 3;
constexpr std::size_t kLongestScoutedLine = std::size_t{2} * kMostAppDepth;
constexpr std::size_t kMostDeclaredBytes = std::size_t{256} << 20U;

int depth_of(const App& app) {
  return app.parent == nullptr ? 0 : depth_of(*app.parent) + (app.kind == AppKind::application_set ? 0 : 1);
}

App declared_app(App& parent, AppKind kind, const Document& declaration) {
  App child{.kind = kind, .declaration = declaration, .parent = &parent, .default_namespace = "default"};
  if (namespace_of(declaration.value).empty() && kind != AppKind::folder) {
    // By default Argo CD watches only its own namespace, so an Application of the root is taken to go there.
    const bool unplaced = parent.kind == AppKind::root && !child.is_flux() && parent.default_namespace == "default";
    ensure_field(child.declaration.value, "metadata", "namespace") = unplaced ? "argocd" : parent.default_namespace;
  }
  return child;
}

using AppIdentity = std::tuple<AppKind, std::string, std::string>;

AppIdentity identity_of(const App& app) { return {app.kind, namespace_of(app.declaration.value), app.name()}; }

void require_allowed_depth(const App& app) {
  if (depth_of(app) > kMostAppDepth) {
    throw Error(concat(app.declaration.source.describe(), ": ", app.name(),
                       " is over the app nesting limit: apps are nested more than ", kMostAppDepth, " deep"));
  }
}

Finding render_problem(std::string message, std::string hint = "") {
  return {
      .status = Status::unevaluated, .check = Check::render, .message = std::move(message), .hint = std::move(hint)};
}

// Renders apps in rounds, each round in parallel, until no new one appears.
class Discovery {
 public:
  // `seed` holds objects that apps may refer to, beside the facts. Both arguments must outlive it. Unless `behaviour`
  // is given, it is read from the objects as they appear.
  Discovery(const Setup& setup, const Documents& seed, Render root, const Input& input,
            std::optional<flux::Behaviour> behaviour)
      : sources_(setup.sources), setup_(setup), given_behaviour_(behaviour) {
    const std::string& default_namespace = input.default_namespace;
    App& top = apps_.emplace_back(
        App{.render = std::move(root), .default_namespace = default_namespace, .traits = traits_of_root(input)});
    top.profile = setup.profile_for ? setup.profile_for(top.traits) : nullptr;
    (top.profile != nullptr ? top.profile->facts : setup.facts).lend_to(known_);
    for (const Document& document : seed) {
      known_.add_borrowed(document.value, default_namespace);
    }
    adopt_render(top);
    for (const std::string& folder : input.undeclared) {
      add_child(top, AppKind::folder, undeclared_.emplace_back(declaration_of_folder(folder)));
    }
  }

  // Stops early if the root manages itself and is another than it seemed. It then gives the root's real documents.
  std::optional<Documents> run() {
    // An app may need a source or a ConfigMap that another brings, so it waits while any other makes progress.
    while (!pending_.empty() && !managed_root_) {
      if (!render_round(Waiting::all) && !render_round(Waiting::resource_sets) && !render_round(Waiting::none)) {
        break;
      }
    }
    return std::exchange(managed_root_, std::nullopt);
  }

  // How Flux behaves, if that came to light only after one of its apps was rendered another way.
  std::optional<flux::Behaviour> late_behaviour() const {
    const flux::Behaviour last = current_behaviour();
    const bool was_misjudged = std::ranges::any_of(used_behaviours_, [&](const auto& each) { return each != last; });
    return was_misjudged ? std::optional(last) : std::nullopt;
  }

  Apps take_apps() && {
    secrets_ = known_.list({"", "Secret"});
    const Destinations destinations(secrets_);
    for (App& app : apps_) {
      if (app.kind == AppKind::folder) {
        app.destination = {Destination::Naming::name, name_in_checkout(app.name())};
      } else if (app.parent != nullptr) {
        // A cluster Secret that came later may have given its destination another name.
        choose_profile_of(app);
        app.destination = destinations.of(app.declaration.value, app.parent->destination);
      }
    }
    return std::move(apps_);
  }

 private:
  // Which apps wait for what they could do without. A ResourceSet's selector takes in all that the others bring.
  enum class Waiting { all, resource_sets, none };

  flux::Behaviour current_behaviour() const {
    return given_behaviour_ ? *given_behaviour_ : flux::behaviour_of(known_, setup_.render.flux_version);
  }

  // Whether any app was settled: rendered, or failed for a reason that no other app can mend.
  bool render_round(Waiting waiting) {
    const std::vector<App*> round = std::exchange(pending_, {});
    if (std::ranges::any_of(round, &App::is_flux)) {
      behaviour_ = used_behaviours_.emplace_back(current_behaviour());
    }
    secrets_ = known_.list({"", "Secret"});
    api_versions_ = served_api_versions(known_, setup_.render.kube_version);
    argocd_namespaces_ = argocd::own_namespaces_in(known_);
    progress_.set_total(apps_.size() - 1);
    if (round.size() >= kAppsWorthScouting && depth_of(*round.front()) >= kDepthWorthScouting) {
      scout_below(*round.front());
    }
    std::deque<bool> settled(round.size());
    for_each_in_parallel(round.size(), [&](std::size_t i) {
      // One set at a time, since each may fill memory up to its limit.
      std::unique_lock turn(expanding_, std::defer_lock);
      if (round[i]->kind == AppKind::application_set) {
        turn.lock();
      }
      require_room_for_apps();
      const bool waits =
          waiting == Waiting::all || (waiting == Waiting::resource_sets && round[i]->kind == AppKind::resource_set);
      settled[i] = try_to_render(*round[i], waits ? flux::IfAbsent::wait : flux::IfAbsent::go_on);
      if (settled[i]) {
        progress_.finish(round[i]->name());
      }
      count_declared_apps(round[i]->render);
    });
    require_room_for_apps();
    managed_root_ = root_as_managed(apps_.front(), round);
    for (std::size_t i = 0; i < round.size(); ++i) {
      if (settled[i]) {
        adopt_render(*round[i]);
      } else {
        pending_.push_back(round[i]);
      }
    }
    return contains(settled, true);
  }

  // Level by level, a chart that declares copies of itself would take forever to reach the nesting limit. So one line
  // of descent is rendered ahead, and thrown away.
  void scout_below(const App& start) {
    std::deque<App> line{start};
    std::set<AppIdentity> passed;
    for (std::size_t i = 0; i < line.size() && try_to_render(line[i], flux::IfAbsent::wait); ++i) {
      for (const Document& document : line[i].render.documents) {
        const std::optional<AppKind> kind = app_kind_of(document.value);
        if (!kind || line[i].skips(document.value)) {
          continue;
        }
        App child = declared_app(line[i], *kind, document);
        // Sets add no depth, so a line of them ends by its length.
        if (i < kLongestScoutedLine && !seen_.contains(identity_of(child)) &&
            passed.insert(identity_of(child)).second) {
          require_allowed_depth(line.emplace_back(std::move(child)));
          break;
        }
      }
    }
  }

  void count_declared_apps(const Render& render) {
    for (const Document& document : render.documents) {
      declared_bytes_ += app_kind_of(document.value) ? memory_held_by(document.value) : 0;
    }
  }

  // Apps that each declare several others multiply long before they are nested too deeply.
  void require_room_for_apps() const {
    if (declared_bytes_ > kMostDeclaredBytes) {
      throw Error(concat("over the app limit: the objects that declare apps take more than ", kMostDeclaredBytes >> 20U,
                         " MiB; follow a part of the repository at a time"));
    }
  }

  void choose_profile_of(App& app) const {
    if (setup_.profile_for) {
      app.traits = traits_of_app(app, secrets_);
      app.profile = setup_.profile_for(app.traits);
    }
  }

  const RenderSettings& settings_of(const App& app) const {
    return app.profile != nullptr ? app.profile->render : setup_.render;
  }

  // A profile has its own release and facts, and the CRDs that apps bring count for it too.
  Strings api_versions_for(const App& app) const {
    if (app.profile == nullptr) {
      return api_versions_;
    }
    Strings served = served_api_versions(app.profile->facts, app.profile->render.kube_version);
    std::ranges::copy_if(api_versions_, std::back_inserter(served), [](const std::string& api_version) {
      return has_substring(api_version, ".") && !is_builtin_group(split(api_version, "/").front());
    });
    return served;
  }

  // The facts of the app's cluster, without what the apps bring.
  const Cluster& live_for(const App& app) {
    const std::lock_guard lock(live_mutex_);
    const auto [entry, is_new] = live_.try_emplace(app.profile);
    if (is_new) {
      (app.profile != nullptr ? app.profile->facts : setup_.facts).lend_to(entry->second);
    }
    return entry->second;
  }

  bool try_to_render(App& app, flux::IfAbsent optional) {
    app.problems.clear();
    choose_profile_of(app);
    app.sync = flux::sync_options_under(behaviour_, app.declaration.value);
    try {
      const Cluster* live = app.is_flux() ? &live_for(app) : nullptr;
      Render render = render_app(app, {.known = known_,
                                       .sources = sources_,
                                       .settings = settings_of(app),
                                       .optional = optional,
                                       .behaviour = behaviour_,
                                       .facts = live});
      render.documents = unwrap_lists(std::move(render.documents));
      std::ranges::for_each(render.documents, require_object);
      if (app.kind == AppKind::kustomization) {
        app.left_alone = take_out_left_alone(render.documents, *live);
      }
      app.render = std::move(render);
    } catch (const flux::MissingReference& missing) {
      app.problems.push_back(render_problem(missing.what(), missing.way_out()));
      return false;
    } catch (const Unevaluated& unreachable) {
      app.problems.push_back(render_problem(unreachable.what(), unreachable.way_out()));
    } catch (const std::runtime_error& error) {
      app.problems.push_back(render_problem(error.what()));
    }
    return true;
  }

  static std::set<ResourceId> take_out_left_alone(Documents& documents, const Cluster& live) {
    std::set<ResourceId> taken;
    std::erase_if(documents, [&](const Document& each) {
      const bool is_left = flux::is_left_alone(each.value, live);
      if (is_left) {
        taken.insert(ResourceId::of(each.value, live.namespace_for(each.value, "default")).without_version());
      }
      return is_left;
    });
    return taken;
  }

  Render render_app(App& app, const flux::Environment& environment) const {
    const Json& object = app.declaration.value;
    if (app.kind == AppKind::application_set) {
      app.default_namespace = namespace_of(object);
      return {applicationset::expand(app.declaration, sources_, secrets_)};
    }
    if (app.kind == AppKind::kustomization) {
      const flux::SourceTree source = flux::source_of(app.declaration, environment);
      const Document built = flux::as_gate_builds_it(app.declaration, environment);
      app.folders = folders_of_kustomization(built.value, source);
      return flux::build_kustomization(built, source, environment);
    }
    if (app.kind == AppKind::resource_set) {
      return flux::render_resource_set(app.declaration, environment);
    }
    if (app.kind == AppKind::folder) {
      app.folders = {app.name()};
      return render_undeclared(app.name(), sources_, settings_of(app), api_versions_for(app));
    }
    if (app.kind == AppKind::helm_release) {
      app.default_namespace = flux::release_namespace(object);
      return flux::render_helm_release(app.declaration, environment);
    }
    app.folders = folders_of_application(object, sources_);
    app.gated_by = argocd::sync_gate_of(app.declaration, sources_);
    if (const std::string& destination = text_at(object, "spec", "destination", "namespace"); !destination.empty()) {
      app.default_namespace = destination;
    }
    argocd::ApplicationRender rendered = argocd::render_application(app.declaration, sources_, settings_of(app),
                                                                    api_versions_for(app), argocd_namespaces_);
    app.managed_namespace = std::move(rendered.managed_namespace);
    return std::move(rendered.render);
  }

  void adopt_render(App& app) {
    for (const Document& document : app.render.documents) {
      require_object(document);
      known_.add_borrowed(document.value, app.default_namespace);
      const std::optional<AppKind> kind = app_kind_of(document.value);
      if (kind && !app.skips(document.value)) {
        add_child(app, *kind, document);
      }
    }
  }

  void add_child(App& parent, AppKind kind, const Document& declaration) {
    App child = declared_app(parent, kind, declaration);
    const std::string& namespace_name = namespace_of(child.declaration.value);
    const auto [first, is_new] = seen_.try_emplace(identity_of(child), &declaration);
    if (!is_new) {
      // Two apps of one name are seen when one run takes in the folders of two clusters.
      if (field(first->second->value, "spec") != field(declaration.value, "spec")) {
        parent.render.warnings.push_back(concat(
            declaration.source.describe(), ": ", kind_of(declaration.value), ' ', namespace_name, '/', child.name(),
            " was not followed, since one of that name with another spec is at ", first->second->source.describe(),
            "; if they are for two clusters, follow each in a run of its own, or use --discover"));
      }
      return;
    }
    require_allowed_depth(child);
    parent.children.push_back(&apps_.emplace_back(std::move(child)));
    pending_.push_back(&apps_.back());
  }

  const Sources& sources_;
  const Setup& setup_;
  std::optional<flux::Behaviour> given_behaviour_;
  flux::Behaviour behaviour_;
  std::vector<flux::Behaviour> used_behaviours_;
  std::mutex live_mutex_;
  std::map<const ProfileRules*, Cluster> live_;
  std::deque<Document> undeclared_;
  Apps apps_;
  std::optional<Documents> managed_root_;
  std::vector<App*> pending_;
  std::map<AppIdentity, const Document*> seen_;
  Cluster known_;
  std::vector<const Json*> secrets_;
  Strings api_versions_;
  Strings argocd_namespaces_;
  Progress progress_;
  std::mutex expanding_;
  std::atomic<std::size_t> declared_bytes_ = 0;
};

}  // namespace

Apps discover_apps(Input input, const Setup& setup) {
  Render root = std::move(input.root);
  const Strings warnings = root.warnings;
  Documents seed;
  std::optional<flux::Behaviour> behaviour;
  for (int changes = 0; changes <= kMostRootChanges; ++changes) {
    Discovery discovery(setup, seed, std::move(root), input, behaviour);
    std::optional<Documents> managed = discovery.run();
    const std::optional<flux::Behaviour> late = managed ? std::nullopt : discovery.late_behaviour();
    Apps apps = std::move(discovery).take_apps();
    if (late) {
      behaviour = late;
      root = {std::move(apps.front().render.documents), warnings};
      continue;
    }
    if (!managed) {
      return apps;
    }
    root = {std::move(*managed), warnings};
    // A Flux app that manages the root needs the source and the values that the root first brought.
    if (changes == 0 && std::ranges::any_of(apps, &App::is_flux)) {
      seed = std::move(apps.front().render.documents);
    }
  }
  throw Error("the root manages itself, and each render of it changes its own app again; give that app fixed values");
}

}  // namespace rendergate::follow
