#include "engine/checks/validation/kinds/kinds.h"
#include "engine/checks/validation/custom/definition.h"
#include "engine/checks/validation/pod/pod.h"
#include "engine/kube/api/kinds.h"

namespace rendergate::validation::rules {
namespace {

struct KindRules {
  std::string_view group;
  std::string_view kind;
  void (*check)(const Field& object) = nullptr;
  TextRule name_rule = a_dns_subdomain;

  // The versions that `check` is for, with a space on each side. Older ones have other fields or looser rules.
  std::string_view versions = " v1 ";
};

constexpr std::string_view kAdmissionGroup = "admissionregistration.k8s.io";
constexpr std::string_view kFlowControlGroup = "flowcontrol.apiserver.k8s.io";
constexpr std::string_view kRbacGroup = "rbac.authorization.k8s.io";
constexpr std::string_view kWithBeta = " v1 v1beta1 ";

void check_pod_template_object(const Field& object) { check_pod_template(object["template"].required()); }

// A Pod is validated once the admission plugins have been at it. These empty values are gone by then.
void check_bare_pod(const Field& object) {
  const Field spec = object["spec"];
  if (spec["overhead"].empty() && !spec["runtimeClassName"]) {
    spec["overhead"].must_be_absent("without a RuntimeClass");
  }
  if (const Field claims = spec["resources"]["claims"].since(34); claims.empty()) {
    claims.must_be_absent("for the pod as a whole");
  }
  if (const Field groups = spec["securityContext"]["supplementalGroups"];
      groups.empty() && spec["os"]["name"].text() == "windows") {
    groups.must_be_absent("when os.name is windows");
  }
}

constexpr auto kKindRules = std::to_array<KindRules>({
    {"", "ConfigMap", check_config_map},
    {"", "Endpoints", check_endpoints},
    {"", "Event", nullptr, a_path_segment},
    {"", "LimitRange", check_limit_range},
    {"", "Namespace", check_namespace, a_dns_label},
    {"", "Node", check_node},
    {"", "PersistentVolume", check_persistent_volume},
    {"", "PersistentVolumeClaim", check_claim},
    {"", "Pod", check_bare_pod},
    {"", "PodTemplate", check_pod_template_object},
    {"", "ReplicationController", check_replication_controller},
    {"", "ResourceQuota", check_resource_quota},
    {"", "Secret", check_secret},
    {"", "Service", check_service, a_dns_label},
    {"", "ServiceAccount"},
    {kAdmissionGroup, "MutatingAdmissionPolicy", check_mutating_policy, a_dns_subdomain, " v1 v1beta1 v1alpha1 "},
    {kAdmissionGroup, "MutatingAdmissionPolicyBinding", check_mutating_policy_binding, a_dns_subdomain,
     " v1 v1beta1 v1alpha1 "},
    {kAdmissionGroup, "MutatingWebhookConfiguration", check_webhook_configuration},
    {kAdmissionGroup, "ValidatingAdmissionPolicy", check_validating_policy, a_dns_subdomain, kWithBeta},
    {kAdmissionGroup, "ValidatingAdmissionPolicyBinding", check_validating_policy_binding, a_dns_subdomain, kWithBeta},
    {kAdmissionGroup, "ValidatingWebhookConfiguration", check_webhook_configuration},
    {"apiextensions.k8s.io", "CustomResourceDefinition", custom::check_definition},
    {"apiregistration.k8s.io", "APIService", check_api_service, a_path_segment},
    {"apps", "DaemonSet", check_daemon_set},
    {"apps", "Deployment", check_deployment},
    {"apps", "ReplicaSet", check_replica_set},
    {"apps", "StatefulSet", check_stateful_set, a_dns_label},
    {"autoscaling", "HorizontalPodAutoscaler", check_autoscaler_v1},
    {"autoscaling", "HorizontalPodAutoscaler", check_autoscaler_v2, a_dns_subdomain, " v2 v2beta2 "},
    {"batch", "CronJob", check_cron_job, a_dns_subdomain, kWithBeta},
    {"batch", "Job", check_job},
    {"certificates.k8s.io", "CertificateSigningRequest", nullptr, a_path_segment},
    {"certificates.k8s.io", "ClusterTrustBundle", nullptr, a_path_segment},
    {"coordination.k8s.io", "Lease", check_lease},
    {"discovery.k8s.io", "EndpointSlice", check_endpoint_slice},
    {kFlowControlGroup, "FlowSchema", check_flow_schema, a_dns_subdomain, " v1 v1beta3 v1beta2 v1beta1 "},
    {kFlowControlGroup, "PriorityLevelConfiguration", check_priority_level, a_dns_subdomain, " v1 v1beta3 "},
    {"networking.k8s.io", "IPAddress", nullptr, a_path_segment},
    {"networking.k8s.io", "Ingress", check_ingress},
    {"networking.k8s.io", "IngressClass", check_ingress_class},
    {"networking.k8s.io", "NetworkPolicy", check_network_policy},
    {"node.k8s.io", "RuntimeClass", check_runtime_class, a_dns_subdomain, kWithBeta},
    {"policy", "PodDisruptionBudget", check_disruption_budget, a_path_segment, kWithBeta},
    {kRbacGroup, "ClusterRole", check_cluster_role, a_path_segment},
    {kRbacGroup, "ClusterRoleBinding", check_cluster_role_binding, a_path_segment},
    {kRbacGroup, "Role", check_role, a_path_segment},
    {kRbacGroup, "RoleBinding", check_role_binding, a_path_segment},
    {"scheduling.k8s.io", "PriorityClass", check_priority_class},
    {"storage.k8s.io", "CSIDriver", check_csi_driver},
    {"storage.k8s.io", "StorageClass", check_storage_class},
    {"storage.k8s.io", "VolumeAttributesClass", check_volume_attributes_class, a_dns_subdomain, kWithBeta},
});

bool is_for_version(const KindRules& rules, std::string_view version) {
  const std::size_t at = rules.versions.find(version);
  return !version.empty() && at != std::string_view::npos && at > 0 && rules.versions[at - 1] == ' ' &&
         rules.versions.substr(at + version.size()).starts_with(' ');
}

FinalizerNames finalizer_names_of(GroupKind kind) {
  const bool is_strict =
      one_of(kind.group, {"", "apps", "autoscaling", "batch", "discovery.k8s.io", "networking.k8s.io", "storage.k8s.io",
                          "scheduling.k8s.io", kFlowControlGroup, kRbacGroup});
  return is_strict ? FinalizerNames::with_domain : FinalizerNames::any;
}

NameProblem a_start_of_path_segment(std::string_view text) { return a_path_segment(concat(text, 'a')); }

}  // namespace

void check_object(const Field& object) {
  const GroupKind kind = group_kind_of(object.json());
  // OpenShift serves many of its kinds itself, with looser names than a CRD's objects have.
  TextRule name_rule = kind.group.ends_with("openshift.io") ? a_path_segment : a_dns_subdomain;
  void (*check)(const Field&) = nullptr;
  for (const KindRules& rules : kKindRules) {
    if (GroupKind{rules.group, rules.kind} == kind) {
      name_rule = rules.name_rule;
      if (is_for_version(rules, version_of(object["apiVersion"].text()))) {
        check = rules.check;
      }
    }
  }
  // Only RBAC holds a prefix to all that a path segment must be.
  const bool takes_dots = name_rule == a_path_segment && kind.group != kRbacGroup;
  check_metadata(object["metadata"], name_rule, takes_dots ? a_start_of_path_segment : name_rule,
                 finalizer_names_of(kind));
  if (check != nullptr) {
    check(object);
  }
}

void check_made_by_controller(const Field& object) {
  const GroupKind kind = group_kind_of(object.json());
  if (kind == GroupKind{"batch", "CronJob"}) {
    check_labels(object["spec"]["jobTemplate"]["metadata"]["labels"]);
    check_annotations(object["spec"]["jobTemplate"]["metadata"]["annotations"]);
  } else if (kind == GroupKind{"apps", "StatefulSet"}) {
    check_made_by_stateful_set(object);
  }
}

}  // namespace rendergate::validation::rules
