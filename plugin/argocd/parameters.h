#pragma once

#include <string>

#include "plugin/argocd/app.h"

namespace rendergate::argocd {

struct ParameterContext {
  Variables variables;

  // A relative path starts at the app's folder, and an absolute one at the repository's root.
  fs::path folder;
  fs::path root;
};

// Reads the JSON of ARGOCD_APP_PARAMETERS into `options`. Throws Error for an unknown name or a value of another type.
void apply_parameters(const std::string& json, const ParameterContext& context, RenderOptions& options);

}  // namespace rendergate::argocd
