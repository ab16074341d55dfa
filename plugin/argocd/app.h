#pragma once

#include <functional>
#include <optional>
#include <string>

#include "plugin/config/rules.h"
#include "plugin/render/renderers.h"

namespace rendergate::argocd {

// Gives a variable of the plugin's environment, or an empty string.
using Variables = std::function<std::string(const std::string& name)>;

// The app that Argo CD asks the plugin for, as its environment describes it.
class App {
 public:
  // `folder` is the app's, inside the copy of its repository.
  App(Variables variables, fs::path folder);

  std::string destination_namespace() const;

  // Its files may hold rules only if the operator trusts it.
  Repository repository(const Strings& trusted_urls) const;

  // What makes the render equal to Argo CD's own. Throws Error for a parameter that is unknown or ill-formed.
  RenderOptions render_options(const Config& config) const;

  // The config's timeout, but short enough to expire first: Argo CD's own shows the user no reason.
  Seconds timeout(std::optional<Seconds> configured) const;

 private:
  Variables variables_;
  fs::path folder_;
  fs::path root_;

  // Not so if Argo CD sent only a part of the repository.
  bool root_is_whole_ = true;
};

}  // namespace rendergate::argocd
