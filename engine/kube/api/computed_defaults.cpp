#include "engine/kube/api/computed_defaults.h"

#include <limits>
#include <unordered_map>

#include "engine/base/encoding.h"
#include "engine/kube/object/namespace.h"
#include "engine/kube/object/pod.h"
#include "engine/kube/object/pod_resources.h"
#include "engine/kube/object/resource.h"

namespace rendergate {
namespace {

template <typename Visit>
void for_each_item(Json& object, std::string_view key, Visit visit) {
  if (Json* list = find_writable_field(object, key); list != nullptr && list->is_array()) {
    std::ranges::for_each(list->writable_items(), visit);
  }
}

std::string_view pull_policy_for(std::string_view image) {
  const std::string_view name = image.substr(0, image.find('@'));
  const std::size_t colon = name.find(':', name.rfind('/') + 1);
  const bool latest = colon == std::string_view::npos ? name == image : name.substr(colon + 1) == "latest";
  return latest && !image.empty() ? "Always" : "IfNotPresent";
}

void default_container(Json& container) {
  set_default(container, "imagePullPolicy", pull_policy_for(text_at(container, "image")));
}

void default_volume(Json& volume) {
  if (volume.size() == (volume.contains("name") ? 1 : 0)) {
    volume["emptyDir"] = Json::object();
  }
  if (Json* image = find_writable_field(volume, "image")) {
    set_default(*image, "pullPolicy", pull_policy_for(text_at(*image, "reference")));
  }
}

void default_pod_spec(Json& spec) {
  const std::string account =
      text_at(spec, spec.contains("serviceAccountName") ? "serviceAccountName" : "serviceAccount");
  if (!account.empty()) {
    spec["serviceAccountName"] = account;
    spec["serviceAccount"] = account;
  }
}

// A pod with limits of its own requests what its containers do, or else those limits.
void default_pod_requests(Json& spec) {
  const Json limits = field(spec, "resources", "limits");
  if (members_of(limits).empty()) {
    return;
  }
  for (const auto& [name, total] : container_total(spec, "requests")) {
    if (one_of(name, {"cpu", "memory"})) {
      set_default(ensure_field(spec, "resources", "requests"), name, total.to_string());
    }
  }
  set_defaults_from(ensure_field(spec, "resources", "requests"), limits);
}

void default_strategy(Json& strategy, const Json& rolling) {
  set_default(strategy, "type", "RollingUpdate");
  if (text_at(strategy, "type") == "RollingUpdate") {
    set_defaults_from(strategy["rollingUpdate"], rolling);
  }
}

void default_deployment(Json& spec) {
  static const Json kRolling = {{"maxSurge", "25%"}, {"maxUnavailable", "25%"}};
  default_strategy(spec["strategy"], kRolling);
}

void default_daemon_set(Json& spec) {
  default_strategy(spec["updateStrategy"], {{"maxSurge", 0}, {"maxUnavailable", 1}});
}

void default_stateful_set(Json& spec) {
  Json& strategy = spec["updateStrategy"];
  if (!strategy.contains("type") || strategy.contains("rollingUpdate")) {
    default_strategy(strategy, {{"partition", 0}});
  }
}

void inherit_template_labels(Json& object) {
  if (const Json& labels = labels_of(field(object, "spec", "template")); !labels.is_null()) {
    set_default(ensure_field(object, "metadata"), "labels", labels);
  }
}

void default_job(Json& job) {
  Json& spec = ensure_field(job, "spec");
  if (!spec.contains("parallelism")) {
    set_default(spec, "completions", 1);
  }
  const bool per_index = spec.contains("backoffLimitPerIndex");
  set_defaults_from(spec,
                    {{"parallelism", 1},
                     {"backoffLimit", per_index ? std::numeric_limits<std::int32_t>::max() : 6},
                     {"completionMode", "NonIndexed"},
                     {"suspend", false},
                     {"manualSelector", false},
                     {"podReplacementPolicy", spec.contains("podFailurePolicy") ? "Failed" : "TerminatingOrFailed"}});
  inherit_template_labels(job);
}

void default_replication_controller(Json& controller) {
  set_default(ensure_field(controller, "spec"), "selector", labels_of(field(controller, "spec", "template")));
  inherit_template_labels(controller);
}

void default_service(Json& spec) {
  for_each_item(spec, "ports", [](Json& port) { set_default(port, "targetPort", field(port, "port")); });
  const std::string type = text_at(spec, "type");
  if (type == "NodePort" || type == "LoadBalancer" || (type == "ClusterIP" && spec.contains("externalIPs"))) {
    set_default(spec, "externalTrafficPolicy", "Cluster");
  }
  if (text_at(spec, "sessionAffinity") == "ClientIP") {
    set_default(ensure_field(spec, "sessionAffinityConfig", "clientIP"), "timeoutSeconds", 10800);
  } else {
    spec.erase("sessionAffinityConfig");
  }
  if (type != "ExternalName") {
    set_default(spec, "internalTrafficPolicy", "Cluster");
  }
  if (type == "LoadBalancer") {
    set_default(spec, "allocateLoadBalancerNodePorts", true);
  }
}

void default_secret(Json& secret) {
  const Json texts = field(secret, "stringData");
  for (const auto& [key, value] : members_of(texts)) {
    ensure_field(secret, "data", key) = base64_encode(text_of(value));
  }
  secret.erase("stringData");
}

void default_namespace(Json& object) {
  if (const std::string name = name_of(object); !name.empty()) {
    ensure_field(object, "metadata", "labels", kNamespaceNameLabel) = name;
  }
}

void default_limit(Json& limit) {
  if (text_at(limit, "type") != "Container") {
    return;
  }
  for (const auto& [to, from] :
       {std::pair{"default", "max"}, {"defaultRequest", "default"}, {"defaultRequest", "min"}}) {
    if (limit.contains(from)) {
      set_defaults_from(limit[to], limit[from]);
    }
  }
}

void default_network_policy(Json& spec) {
  set_default(spec, "policyTypes",
              spec.contains("egress") ? Json::array({"Ingress", "Egress"}) : Json::array({"Ingress"}));
}

void default_subject(Json& subject) {
  if (one_of(text_at(subject, "kind"), {"User", "Group"})) {
    set_default(subject, "apiGroup", "rbac.authorization.k8s.io");
  }
}

void default_device_request(Json& request) {
  if (text_at(request, "allocationMode") == "ExactCount") {
    set_default(request, "count", 1);
  }
}

void default_csi_driver(Json& driver) {
  Json& spec = ensure_field(driver, "spec");
  if (items_at(spec, "volumeLifecycleModes").empty()) {
    ensure_field(spec, "volumeLifecycleModes") = Json::array({"Persistent"});
  }
  set_defaults_from(spec, {{"attachRequired", true},
                           {"podInfoOnMount", false},
                           {"storageCapacity", false},
                           {"fsGroupPolicy", "ReadWriteOnceWithFSType"},
                           {"requiresRepublish", false},
                           {"seLinuxMount", false}});
}

}  // namespace

void default_pod(Json& pod) {
  Json& spec = ensure_field(pod, "spec");
  set_default(spec, "enableServiceLinks", true);
  const bool host_network = is_true(field(spec, "hostNetwork"));
  change_each_container(spec, [&](Json& container) {
    if (const Json limits = field(container, "resources", "limits"); !members_of(limits).empty()) {
      set_defaults_from(ensure_field(container, "resources", "requests"), limits);
    }
    if (host_network) {
      for_each_item(container, "ports",
                    [](Json& port) { set_default(port, "hostPort", field(port, "containerPort")); });
    }
  });
  default_pod_requests(spec);
}

void set_default(Json& object, std::string_view key, Json value) {
  if (!value.is_null() && (object.is_object() || object.is_null()) && find_field(object, key) == nullptr) {
    object.set(key, std::move(value));
  }
}

void set_defaults_from(Json& to, const Json& from) {
  for (const auto& [key, value] : members_of(from)) {
    if (find_field(to, key) == nullptr) {
      set_default(to, key, value);
    }
  }
}

ComputedDefaults computed_defaults_of(std::string_view type_name) {
  static const std::unordered_map<std::string_view, ComputedDefaults> kByType = {
      {"Container", default_container},
      {"EphemeralContainer", default_container},
      {"Volume", default_volume},
      {"HostPathVolumeSource", [](Json& source) { set_default(source, "type", ""); }},
      {"GRPCAction", [](Json& action) { set_default(action, "service", ""); }},
      {"PodSpec", default_pod_spec},
      {"/Pod", default_pod},
      {"DeploymentSpec", default_deployment},
      {"DaemonSetSpec", default_daemon_set},
      {"StatefulSetSpec", default_stateful_set},
      {"batch/Job", default_job},
      {"/ReplicationController", default_replication_controller},
      {"ServiceSpec", default_service},
      {"PodFailurePolicyOnPodConditionsPattern", [](Json& pattern) { set_default(pattern, "status", "True"); }},
      {"ExactDeviceRequest", default_device_request},
      {"DeviceSubRequest", default_device_request},
      {"/Secret", default_secret},
      {"storage.k8s.io/CSIDriver", default_csi_driver},
      {"/Namespace", default_namespace},
      {"LimitRangeItem", default_limit},
      {"NetworkPolicySpec", default_network_policy},
      {"Subject", default_subject},
  };
  const auto found = kByType.find(type_name);
  return found != kByType.end() ? found->second : nullptr;
}

}  // namespace rendergate
