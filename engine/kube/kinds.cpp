#include "engine/kube/kinds.h"

#include <set>

namespace rendergate {

bool is_known_cluster_scoped(GroupKind kind) {
  static const std::map<std::string_view, std::set<std::string_view>> kClusterScoped = {
      {"", {"ComponentStatus", "Namespace", "Node", "PersistentVolume"}},
      {"admissionregistration.k8s.io",
       {"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
        "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration"}},
      {"apiextensions.k8s.io", {"CustomResourceDefinition"}},
      {"apiregistration.k8s.io", {"APIService"}},
      {"certificates.k8s.io", {"CertificateSigningRequest", "ClusterTrustBundle"}},
      {"flowcontrol.apiserver.k8s.io", {"FlowSchema", "PriorityLevelConfiguration"}},
      {"networking.k8s.io", {"IPAddress", "IngressClass", "ServiceCIDR"}},
      {"node.k8s.io", {"RuntimeClass"}},
      {"policy", {"PodSecurityPolicy"}},
      {"rbac.authorization.k8s.io", {"ClusterRole", "ClusterRoleBinding"}},
      {"resource.k8s.io", {"DeviceClass", "ResourceSlice"}},
      {"scheduling.k8s.io", {"PriorityClass"}},
      {"storage.k8s.io", {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"}},

      {"cert-manager.io", {"ClusterIssuer"}},
      {"cilium.io", {"CiliumClusterwideNetworkPolicy", "CiliumL2AnnouncementPolicy", "CiliumLoadBalancerIPPool"}},
      {"external-secrets.io", {"ClusterExternalSecret", "ClusterSecretStore"}},
      {"gateway.networking.k8s.io", {"GatewayClass"}},
      {"karpenter.sh", {"NodeClaim", "NodePool"}},
      {"kyverno.io", {"ClusterCleanupPolicy", "ClusterPolicy", "GlobalContextEntry"}},
      {"policies.kyverno.io",
       {"DeletingPolicy", "GeneratingPolicy", "ImageValidatingPolicy", "MutatingPolicy", "ValidatingPolicy"}},
      {"rendergate", {"NodeGroup"}},
      {"snapshot.storage.k8s.io", {"VolumeSnapshotClass", "VolumeSnapshotContent"}},
  };
  const auto group = kClusterScoped.find(kind.group);
  return group != kClusterScoped.end() && group->second.contains(kind.kind);
}

bool is_builtin_group(std::string_view group) {
  return one_of(group, {"", "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "apps",
                        "autoscaling", "batch", "certificates.k8s.io", "coordination.k8s.io", "discovery.k8s.io",
                        "events.k8s.io", "flowcontrol.apiserver.k8s.io", "networking.k8s.io", "node.k8s.io", "policy",
                        "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io"});
}

std::string regular_plural(std::string_view kind) {
  std::string word = ascii_lower(kind);
  if (word == "endpoints") {
    return word;
  }
  if (word.ends_with('s') || word.ends_with('x') || word.ends_with("ch") || word.ends_with("sh")) {
    return word + "es";
  }
  if (word.size() > 1 && word.ends_with('y') && !contains(std::string_view("aeiou"), word[word.size() - 2])) {
    return word.substr(0, word.size() - 1) + "ies";
  }
  return word + 's';
}

}  // namespace rendergate
