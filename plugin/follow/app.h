#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "engine/gate/judgement.h"
#include "plugin/render/render.h"

namespace rendergate::follow {

enum class AppKind { root, application, application_set, kustomization, helm_release };

// Nothing if the object declares no app.
std::optional<AppKind> app_kind_of(const Json& object);

// The object's `argocd.argoproj.io/sync-wave`, or 0.
int sync_wave_of(const Json& object);

// Something that is rendered and synced as a unit. The root stands for the PATH of the command line.
struct App {
  AppKind kind = AppKind::root;
  Document declaration;
  const App* parent = nullptr;
  std::vector<App*> children;

  // For an ApplicationSet, the Applications that it makes.
  Render render;
  std::string default_namespace;
  Json managed_namespace;
  std::string gated_by;

  // Why it, or a policy in it, could not be read.
  std::vector<Finding> problems;

  const std::string& name() const { return name_of(declaration.value); }
  bool is_flux() const { return kind == AppKind::kustomization || kind == AppKind::helm_release; }
  bool is_at_or_below(const App& other) const {
    return this == &other || (parent != nullptr && parent->is_at_or_below(other));
  }
};

// The root comes first. A deque, because apps point to each other.
using Apps = std::deque<App>;

}  // namespace rendergate::follow
