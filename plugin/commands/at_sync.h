#pragma once

#include <optional>

#include "plugin/gitops/argocd/sync_call.h"
#include "plugin/loader/loader.h"
#include "plugin/render/render.h"
#include "plugin/report/report.h"

// Judging inside Argo CD, as the plugin and the wrappers do.
namespace rendergate {

// The gate of one app at sync time. If the facts hold its Application, the app is judged as --follow judges it.
class GateAtSync {
 public:
  // Throws Error if the choice of a profile depends on something that neither the call nor the facts tell.
  GateAtSync(const Choices& choices, const Config& written, const Repository& repository, const argocd::SyncCall& call);

  const Config& config() const { return loader_.config(); }
  Report judge(Render render, const std::string& default_namespace) const;

 private:
  Report judge_as_application(Render render, Surroundings surroundings) const;

  Loader loader_;
  std::optional<Document> application_;
  std::string app_name_;
  const Gate* gate_ = nullptr;
};

}  // namespace rendergate
