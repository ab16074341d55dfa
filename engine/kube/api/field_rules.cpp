#include "engine/kube/api/field_rules.h"

#include "engine/document/yaml_scalar.h"

namespace rendergate {
namespace {

// A scalar that is listed vanishes when it is false, 0 or "", and so does every empty list or map. `*` keeps those
// values, as a Go pointer does. `=` gives the default.
struct FieldRules {
  std::string_view type_name;
  std::string_view fields;
};

constexpr auto kFieldRules = std::to_array<FieldRules>({
    {"admissionregistration.v1.MatchResources", "matchPolicy*=Equivalent namespaceSelector={} objectSelector={}"},
    {"admissionregistration.v1.MutatingWebhook",
     "failurePolicy*=Fail matchPolicy*=Equivalent namespaceSelector={} objectSelector={} reinvocationPolicy*=Never "
     "timeoutSeconds*=10"},
    {"admissionregistration.v1.NamedRuleWithOperations", "scope*=*"},
    {"admissionregistration.v1.RuleWithOperations", "scope*=*"},
    {"admissionregistration.v1.ServiceReference", "port*=443"},
    {"admissionregistration.v1.ValidatingAdmissionPolicySpec", "failurePolicy*=Fail"},
    {"admissionregistration.v1.ValidatingWebhook",
     "failurePolicy*=Fail matchPolicy*=Equivalent namespaceSelector={} objectSelector={} timeoutSeconds*=10"},
    {"apiregistration.v1.ServiceReference", "port*=443"},
    {"apps.v1.DaemonSetSpec", "minReadySeconds revisionHistoryLimit*=10 updateStrategy={}"},
    {"apps.v1.DaemonSetUpdateStrategy", "type"},
    {"apps.v1.DeploymentSpec",
     "minReadySeconds paused progressDeadlineSeconds*=600 replicas*=1 revisionHistoryLimit*=10 strategy={}"},
    {"apps.v1.DeploymentStrategy", "type"},
    {"apps.v1.ReplicaSetSpec", "minReadySeconds replicas*=1"},
    {"apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy", "whenDeleted=Retain whenScaled=Retain"},
    {"apps.v1.StatefulSetSpec",
     "minReadySeconds persistentVolumeClaimRetentionPolicy={} podManagementPolicy=OrderedReady replicas*=1 "
     "revisionHistoryLimit*=10 updateStrategy={}"},
    {"apps.v1.StatefulSetUpdateStrategy", "type"},
    {"autoscaling.v2.HorizontalPodAutoscalerSpec", "minReplicas*=1"},
    {"batch.v1.CronJobSpec",
     "concurrencyPolicy=Allow failedJobsHistoryLimit*=1 successfulJobsHistoryLimit*=3 suspend*=false"},
    {"core.v1.AWSElasticBlockStoreVolumeSource", "readOnly"},
    {"core.v1.AzureDiskVolumeSource", "cachingMode*=ReadWrite fsType*=ext4 kind*=Shared readOnly*=false"},
    {"core.v1.AzureFileVolumeSource", "readOnly"},
    {"core.v1.CephFSVolumeSource", "readOnly"},
    {"core.v1.CinderVolumeSource", "readOnly"},
    {"core.v1.ConfigMapEnvSource", "name"},
    {"core.v1.ConfigMapKeySelector", "name"},
    {"core.v1.ConfigMapProjection", "name"},
    {"core.v1.ConfigMapVolumeSource", "defaultMode*=420 name"},
    {"core.v1.Container",
     "image imagePullPolicy resources={} stdin stdinOnce terminationMessagePath=/dev/termination-log "
     "terminationMessagePolicy=File tty workingDir"},
    {"core.v1.ContainerPort", "hostIP hostPort name protocol=TCP"},
    {"core.v1.DownwardAPIVolumeSource", "defaultMode*=420"},
    {"core.v1.EmptyDirVolumeSource", "medium"},
    {"core.v1.EndpointPort", "name protocol=TCP"},
    {"core.v1.EnvFromSource", "prefix"},
    {"core.v1.EnvVar", "value"},
    {"core.v1.EphemeralContainer",
     "image imagePullPolicy resources={} stdin stdinOnce targetContainerName "
     "terminationMessagePath=/dev/termination-log terminationMessagePolicy=File tty workingDir"},
    {"core.v1.FCVolumeSource", "readOnly"},
    {"core.v1.FlexVolumeSource", "readOnly"},
    {"core.v1.GCEPersistentDiskVolumeSource", "readOnly"},
    {"core.v1.GlusterfsVolumeSource", "readOnly"},
    {"core.v1.HTTPGetAction", "host path=/ scheme=HTTP"},
    {"core.v1.ISCSIPersistentVolumeSource", "iscsiInterface=default readOnly"},
    {"core.v1.ISCSIVolumeSource", "iscsiInterface=default readOnly"},
    {"core.v1.LimitRangeSpec", "limits*"},
    {"core.v1.LocalObjectReference", "name"},
    {"core.v1.NFSVolumeSource", "readOnly"},
    {"core.v1.Namespace", "spec={}"},
    {"core.v1.NodeSelector", "nodeSelectorTerms*"},
    {"core.v1.ObjectFieldSelector", "apiVersion=v1"},
    {"core.v1.PersistentVolumeClaimSpec", "resources={} volumeMode*=Filesystem volumeName"},
    {"core.v1.PersistentVolumeClaimVolumeSource", "readOnly"},
    {"core.v1.PersistentVolumeSpec", "persistentVolumeReclaimPolicy=Retain volumeMode*=Filesystem"},
    {"core.v1.PodDNSConfigOption", "name"},
    {"core.v1.PodOS", "name"},
    {"core.v1.PodSchedulingGate", "name"},
    {"core.v1.PodSpec",
     "dnsPolicy=ClusterFirst hostIPC hostNetwork hostPID hostname nodeName priorityClassName restartPolicy=Always "
     "schedulerName=default-scheduler securityContext={} serviceAccount serviceAccountName subdomain "
     "terminationGracePeriodSeconds*=30"},
    {"core.v1.PortworxVolumeSource", "readOnly"},
    {"core.v1.Probe", "failureThreshold=3 initialDelaySeconds periodSeconds=10 successThreshold=1 timeoutSeconds=1"},
    {"core.v1.ProjectedVolumeSource", "defaultMode*=420 sources*"},
    {"core.v1.QuobyteVolumeSource", "readOnly"},
    {"core.v1.RBDPersistentVolumeSource", "keyring=/etc/ceph/keyring pool=rbd readOnly user=admin"},
    {"core.v1.RBDVolumeSource", "keyring=/etc/ceph/keyring pool=rbd readOnly user=admin"},
    {"core.v1.ReplicationControllerSpec", "minReadySeconds replicas*=1"},
    {"core.v1.ResourceFieldSelector", "containerName divisor=0"},
    {"core.v1.SELinuxOptions", "level role type user"},
    {"core.v1.ScaleIOPersistentVolumeSource", "fsType=xfs readOnly storageMode=ThinProvisioned"},
    {"core.v1.ScaleIOVolumeSource", "fsType=xfs readOnly storageMode=ThinProvisioned"},
    {"core.v1.Secret", "type=Opaque"},
    {"core.v1.SecretEnvSource", "name"},
    {"core.v1.SecretKeySelector", "name"},
    {"core.v1.SecretProjection", "name"},
    {"core.v1.SecretVolumeSource", "defaultMode*=420 secretName"},
    {"core.v1.ServiceAccountTokenProjection", "audience expirationSeconds*=3600"},
    {"core.v1.ServicePort", "name nodePort protocol=TCP targetPort"},
    {"core.v1.ServiceSpec",
     "clusterIP externalTrafficPolicy loadBalancerIP publishNotReadyAddresses sessionAffinity=None type=ClusterIP"},
    {"core.v1.StorageOSVolumeSource", "readOnly"},
    {"core.v1.TCPSocketAction", "host"},
    {"core.v1.Toleration", "effect key operator value"},
    {"core.v1.VolumeMount", "readOnly subPath subPathExpr"},
    {"discovery.v1.EndpointPort", "protocol*=TCP"},
    {"discovery.v1.EndpointSlice", "endpoints* ports*"},
    {"flowcontrol.v1.FlowSchemaSpec", "matchingPrecedence=1000"},
    {"meta.v1.ObjectMeta", "generateName name namespace"},
    {"networking.v1.HTTPIngressRuleValue", "paths*"},
    {"networking.v1.IngressClassParametersReference", "scope*=Cluster"},
    {"networking.v1.NetworkPolicyPort", "protocol*=TCP"},
    {"networking.v1.NetworkPolicySpec", "podSelector={}"},
    {"rbac.v1.ClusterRole", "rules*"},
    {"rbac.v1.PolicyRule", "verbs*"},
    {"rbac.v1.Role", "rules*"},
    {"rbac.v1.RoleRef", "apiGroup=rbac.authorization.k8s.io"},
    {"rbac.v1.Subject", "apiGroup namespace"},
    {"resource.v1.DeviceSubRequest", "allocationMode=ExactCount"},
    {"resource.v1.ExactDeviceRequest", "allocationMode=ExactCount"},
    {"scheduling.v1.PriorityClass", "globalDefault preemptionPolicy*=PreemptLowerPriority"},
    {"storage.v1.StorageClass", "reclaimPolicy*=Delete volumeBindingMode*=Immediate"},
});

}  // namespace

void add_field_rules(Type& type, std::string_view type_name) {
  for (auto& [name, field_type] : type.fields) {
    field_type.keeps_zero = field_type.type->element == nullptr;
  }
  const auto* rules = std::ranges::find(kFieldRules, type_name, &FieldRules::type_name);
  if (rules == kFieldRules.end()) {
    return;
  }
  for (const std::string_view rule : split(rules->fields, " ")) {
    const auto parts = split(rule, "=");
    const std::string_view name = trim(parts[0], "*");
    type.fields.at(name).keeps_zero = parts[0].ends_with('*');
    if (parts.size() > 1) {
      type.defaults[name] = parts[1] == "{}" ? Json::object() : resolve_plain_scalar(parts[1]).value_or(parts[1]);
    }
  }
}

}  // namespace rendergate
