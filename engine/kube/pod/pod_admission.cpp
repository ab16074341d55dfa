#include "engine/kube/pod/pod_admission.h"

#include <set>

#include "engine/document/json_parser.h"
#include "engine/kube/api/computed_defaults.h"
#include "engine/kube/object/pod.h"
#include "engine/kube/object/priority.h"
#include "engine/kube/object/taints.h"

namespace rendergate {
namespace {

constexpr std::string_view kTokenMountPath = "/var/run/secrets/kubernetes.io/serviceaccount";

void add_limit_range_defaults(Json& spec, const Json& limit_range) {
  // If several entries of one LimitRange give a default, the last wins.
  const Json::array_t& limits = items_at(limit_range, "spec", "limits");
  for (auto limit = limits.rbegin(); limit != limits.rend(); ++limit) {
    if (text_at(*limit, "type") != "Container") {
      continue;
    }
    change_each_container(spec, [&](Json& container) {
      for (const auto& [to, from] : {std::pair{"limits", "default"}, {"requests", "defaultRequest"}}) {
        if (limit->contains(from)) {
          set_defaults_from(ensure_field(container, "resources", to), field(*limit, from));
        }
      }
    });
  }
}

// LimitRanger's words for the requests and limits that `after` has and `before` lacks.
std::vector<std::string> describe_added_resources(const Json& before, const Json& after) {
  std::vector<std::string> parts;
  for (const auto& [list, noun] : {std::pair{"containers", "container"}, {"initContainers", "init container"}}) {
    const Json::array_t& containers = items_at(after, list);
    for (std::size_t i = 0; i < containers.size(); ++i) {
      for (const auto& [side, word] : {std::pair{"requests", "request"}, {"limits", "limit"}}) {
        const Json& own = field(items_at(before, list).at(i), "resources", side);
        std::set<std::string> added;
        for (const auto& [name, amount] : members_at(containers[i], "resources", side)) {
          if (!own.contains(name)) {
            added.insert(name);
          }
        }
        if (!added.empty()) {
          parts.push_back(concat(join(added, ", "), ' ', word, " for ", noun, ' ', text_at(containers[i], "name")));
        }
      }
    }
  }
  return parts;
}

void apply_limit_range(Json& pod, const Json& limit_range) {
  const Json before = field(pod, "spec");
  add_limit_range_defaults(pod["spec"], limit_range);
  if (const auto parts = describe_added_resources(before, field(pod, "spec")); !parts.empty()) {
    ensure_field(pod, "metadata", "annotations", "kubernetes.io/limit-ranger") =
        concat("LimitRanger plugin set: ", join(parts, "; "));
  }
}

void mount_token(Json& spec, std::string_view generated_suffix) {
  static const Json kProjection = *parse_json(R"({"defaultMode": 420, "sources": [
    {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
    {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
    {"downwardAPI": {"items": [{"path": "namespace",
                                "fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}}]}}]})");
  constexpr std::string_view kPrefix = "kube-api-access-";
  const Json::array_t& volumes = items_at(spec, "volumes");
  const auto own =
      std::ranges::find_if(volumes, [&](const Json& v) { return text_at(v, "name").starts_with(kPrefix); });
  const bool has_volume = own != volumes.end();
  const std::string name = has_volume ? text_at(*own, "name") : concat(kPrefix, generated_suffix);
  Json mount;
  mount.set("mountPath", kTokenMountPath);
  mount.set("name", name);
  mount.set("readOnly", true);
  bool mounted = false;
  change_each_container(spec, [&](Json& container) {
    Json::array_t& mounts = ensure_list(ensure_field(container, "volumeMounts"));
    if (std::ranges::none_of(mounts, [](const Json& each) { return text_at(each, "mountPath") == kTokenMountPath; })) {
      mounts.push_back(mount);
      mounted = true;
    }
  });
  if (mounted && !has_volume) {
    Json& volume = ensure_list(spec["volumes"]).emplace_back();
    volume["name"] = name;
    volume["projected"] = kProjection;
  }
}

void add_service_account(Json& spec, const Json& account, std::string_view generated_suffix) {
  const Json* own_choice = find_field(spec, "automountServiceAccountToken");
  if (!is_false(own_choice != nullptr ? *own_choice : field(account, "automountServiceAccountToken"))) {
    mount_token(spec, generated_suffix);
  }
  set_default(spec, "imagePullSecrets", field(account, "imagePullSecrets"));
}

void add_priority(Json& spec, const Cluster& cluster) {
  const std::string name = text_at(spec, "priorityClassName");
  const Json* chosen = name.empty() ? nullptr : cluster.find(kPriorityClass, "", name);
  if (name.empty()) {
    for (const Json* each : cluster.list(kPriorityClass)) {
      const bool lower = chosen == nullptr || integer_of(field(*each, "value")) < integer_of(field(*chosen, "value"));
      chosen = is_true(field(*each, "globalDefault")) && lower ? each : chosen;
    }
  }
  if (chosen != nullptr) {
    spec["priorityClassName"] = name_of(*chosen);
    set_default(spec, "priority", integer_of(field(*chosen, "value")));
    set_default(spec, "preemptionPolicy", field(*chosen, "preemptionPolicy"));
    return;
  }
  set_default(spec, "priority", system_priority(name).value_or(0));
  set_default(spec, "preemptionPolicy", kDefaultPreemptionPolicy);
}

void add_default_tolerations(Json& spec) {
  static const Json kDefaults = *parse_json(R"([
    {"key": "node.kubernetes.io/not-ready", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300},
    {"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}])");
  Json::array_t& tolerations = ensure_list(spec["tolerations"]);
  for (const Json& added : items_of(kDefaults)) {
    if (std::ranges::none_of(tolerations, [&](const Json& each) {
          return one_of(text_at(each, "key"), {"", text_at(added, "key")}) &&
                 one_of(text_at(each, "effect"), {"", "NoExecute"});
        })) {
      tolerations.push_back(added);
    }
  }
}

void add_runtime_class(Json& spec, const Json& runtime_class) {
  set_default(spec, "overhead", field(runtime_class, "overhead", "podFixed"));
  const Json& scheduling = field(runtime_class, "scheduling");
  if (scheduling.is_null()) {
    return;
  }
  if (!members_at(scheduling, "nodeSelector").empty()) {
    set_defaults_from(spec["nodeSelector"], field(scheduling, "nodeSelector"));
  }
  Json::array_t all = items_at(spec, "tolerations");
  std::ranges::copy(items_at(scheduling, "tolerations"), std::back_inserter(all));
  spec["tolerations"] = without_covered_tolerations(all);
}

}  // namespace

void apply_pod_admission(Json& pod, const Cluster& cluster, std::string_view generated_suffix) {
  const std::string namespace_name = namespace_of(pod);
  if (!ensure_field(pod, "spec").is_object()) {
    return;
  }
  for (const Json* limit_range : cluster.list({"", "LimitRange"}, namespace_name)) {
    apply_limit_range(pod, *limit_range);
  }
  Json& spec = pod["spec"];
  set_default(spec, "serviceAccountName", "default");
  set_default(spec, "serviceAccount", "default");
  const Json* account = cluster.find({"", "ServiceAccount"}, namespace_name, text_at(spec, "serviceAccountName"));
  add_service_account(spec, account != nullptr ? *account : null_json(), generated_suffix);
  add_priority(spec, cluster);
  add_default_tolerations(spec);
  if (const Json* runtime_class =
          cluster.find({"node.k8s.io", "RuntimeClass"}, "", text_at(spec, "runtimeClassName"))) {
    add_runtime_class(spec, *runtime_class);
  }
}

}  // namespace rendergate
