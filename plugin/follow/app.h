#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "engine/admission/apply.h"
#include "engine/gate/judgement.h"
#include "plugin/follow/destination.h"
#include "plugin/gitops/argocd/application.h"
#include "plugin/loader/profile.h"
#include "plugin/render/render.h"

namespace rendergate::follow {

struct ProfileRules;

// A `folder` is a kustomization or a chart that nothing declares.
enum class AppKind { root, application, application_set, kustomization, helm_release, resource_set, folder };

// Nothing if the object declares no app.
std::optional<AppKind> app_kind_of(const Json& object);

// Something that is rendered and synced as a unit. The root stands for the PATH of the command line.
struct App {
  AppKind kind = AppKind::root;

  // The object that declares it, with its namespace set. Null for the root.
  Document declaration;
  const App* parent = nullptr;
  std::vector<App*> children;

  // Its objects. Those of an ApplicationSet are the Applications that it makes.
  Render render;
  Destination destination;

  // For its objects that name none.
  std::string default_namespace;

  // The Namespace that an Application's CreateNamespace makes, or null.
  Json managed_namespace;

  // How its objects are applied.
  SyncOptions sync;

  // Only an Application has one.
  std::optional<argocd::SyncGate> gated_by;

  // What a profile can match, and the rules of the first that does. Null if none does.
  AppTraits traits;
  const ProfileRules* profile = nullptr;

  // The folders that it is rendered from, as far as they could be found.
  std::vector<fs::path> folders;

  // The objects of its source that Flux neither applies nor prunes. They are not in its render.
  std::set<ResourceId> left_alone;

  // Its objects as the base commit had them.
  Documents previous;

  // Why it, or a policy in it, could not be read.
  std::vector<Finding> problems;

  const std::string& name() const { return name_of(declaration.value); }
  bool is_flux() const {
    return kind == AppKind::kustomization || kind == AppKind::helm_release || kind == AppKind::resource_set;
  }

  // Whether Argo CD syncs this app and never sends the object, such as a Skip hook. Flux applies such objects.
  bool skips(const Json& object) const;
  bool is_at_or_below(const App& other) const {
    return this == &other || (parent != nullptr && parent->is_at_or_below(other));
  }
};

// The root comes first, and a parent before its children. A deque, because apps point to each other.
using Apps = std::deque<App>;

}  // namespace rendergate::follow
