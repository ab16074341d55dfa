#include "plugin/follow/repository_rules.h"

#include "engine/base/error.h"
#include "engine/gate/policy_set.h"

namespace rendergate::follow {

Documents collect_policies(Apps& apps, const Settings& settings, const std::string& exception_namespace) {
  Documents policies;
  for (App& app : apps) {
    for (const Document& document : app.render.documents) {
      if (!is_policy(document.value) || text_at(annotations_of(document.value), "argocd.argoproj.io/hook") == "Skip") {
        continue;
      }
      Documents policy = {document};
      const std::string namespace_name = Cluster().namespace_for(document.value, app.default_namespace);
      if (!namespace_name.empty()) {
        ensure_field(policy.front().value, "metadata", "namespace") = namespace_name;
      }
      if (kind_of(document.value) == "PolicyException" && !one_of(exception_namespace, {namespace_name, "*"})) {
        continue;
      }
      try {
        const PolicySet alone(settings, policy, {});
        append_documents(policies, std::move(policy));
      } catch (const Error& error) {
        app.problems.push_back({.status = Status::unevaluated,
                                .check = Check::policy,
                                .policy = name_of(document.value),
                                .message = error.what(),
                                .context = "No app was judged by this policy"});
      }
    }
  }
  return policies;
}

}  // namespace rendergate::follow
