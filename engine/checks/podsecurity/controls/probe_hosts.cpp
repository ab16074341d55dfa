#include "engine/checks/podsecurity/controls/controls.h"

namespace rendergate::podsecurity {

// Baseline: probes and lifecycle hooks may not make the kubelet call a host other than the pod.
void check_probe_hosts(const Pod& pod, Found& found) {
  for (const Field& container : pod.containers()) {
    const Field lifecycle = container["lifecycle"];
    for (const Field& handler : {container["livenessProbe"], container["readinessProbe"], container["startupProbe"],
                                 lifecycle["postStart"], lifecycle["preStop"]}) {
      if (!handler.present()) {
        continue;
      }
      for (const std::string_view action : {"httpGet", "tcpSocket"}) {
        if (const Field host = handler[action]["host"]; host.is_set()) {
          found.add(host, state_of("host", host) + "; a probe or hook must not name a host");
        }
      }
    }
  }
}

}  // namespace rendergate::podsecurity
