#include "engine/checks/plugins/review.h"

#include "engine/kube/api/defaults.h"

namespace rendergate::admission {

const Json& Review::served() const {
  if (made_as_served.is_null()) {
    made_as_served = as_served(manifest, namespace_name);
  }
  return made_as_served;
}

void run_plugins(Review& review) {
  struct Plugin {
    std::string_view name;
    void (*check)(Review&);
  };
  static constexpr auto kPlugins = std::to_array<Plugin>({
      {"NamespaceLifecycle", check_namespace_lifecycle},
      {"LimitRanger", check_limit_ranges},
      {"ServiceAccount", check_service_account},
      {"Priority", check_priority},
      {"RuntimeClass", check_runtime_class},
      {"ResourceQuota", check_resource_quotas},
      {"references", check_pod_inputs},
  });
  for (const Plugin& plugin : kPlugins) {
    review.source = plugin.name;
    plugin.check(review);
  }
}

}  // namespace rendergate::admission
