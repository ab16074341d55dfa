#include "engine/gate/stages.h"

namespace rendergate {
namespace {

// Whether the custom resource only configures its controller, which makes no pod for it.
bool is_known_to_make_no_pods(GroupKind kind) {
  if (kind.group == "argoproj.io") {
    return kind.kind == "AppProject";
  }
  if (kind.group == "monitoring.coreos.com") {
    return one_of(kind.kind,
                  {"ServiceMonitor", "PodMonitor", "Probe", "PrometheusRule", "AlertmanagerConfig", "ScrapeConfig"});
  }
  if (kind.group == "gateway.networking.k8s.io") {
    return kind.kind != "Gateway" && kind.kind != "GatewayClass";
  }
  return one_of(kind.group,
                {"source.toolkit.fluxcd.io", "source.extensions.fluxcd.io", "notification.toolkit.fluxcd.io",
                 "image.toolkit.fluxcd.io", "external-secrets.io", "generators.external-secrets.io", "bitnami.com",
                 "cilium.io", "metallb.io", "traefik.io", "traefik.containo.us", "networking.istio.io",
                 "security.istio.io", "telemetry.istio.io", "externaldns.k8s.io", "snapshot.storage.k8s.io",
                 "autoscaling.k8s.io", "secrets-store.csi.x-k8s.io"}) ||
         kind == GroupKind{"fluxcd.controlplane.io", "ResourceSetInputProvider"} ||
         (kind.group == "cert-manager.io" && kind.kind == "Certificate");
}

Strings opaque_kinds_of(const std::deque<Subject>& subjects, const Settings& settings) {
  std::set<std::string> kinds;
  for (const Subject& subject : subjects) {
    const Json& object = subject.authored();
    if (!is_builtin_group(group_of(subject.id().api_version)) && !is_policy(object) &&
        !is_known_to_make_no_pods(group_kind_of(object)) && !workload_kind_of(object, settings.pod_templates)) {
      kinds.insert(subject.id().kind);
    }
  }
  return {kinds.begin(), kinds.end()};
}

}  // namespace

Judgement conclude(Run& run) {
  Judgement judgement{.generations = std::move(run.generations),
                      .opaque_kinds = opaque_kinds_of(run.subjects, run.settings),
                      .demands = std::move(run.demands)};
  if (run.surroundings.with_policy_warnings) {
    for (const Result& warning : run.policies().warnings()) {
      judgement.results.add(warning, run.settings.enforcement());
    }
  }
  judgement.documents.reserve(run.subjects.size());
  judgement.ids.reserve(run.subjects.size());
  for (Subject& subject : run.subjects) {
    std::move(subject).hand_over(judgement);
  }
  return judgement;
}

}  // namespace rendergate
