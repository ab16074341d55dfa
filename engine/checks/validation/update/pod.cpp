#include "engine/kube/object/pod.h"

#include <set>

#include "engine/checks/validation/update/update.h"
#include "engine/kube/api/computed_defaults.h"

namespace rendergate::validation::rules {
namespace {

constexpr std::string_view kAppArmorAnnotation = "container.apparmor.security.beta.kubernetes.io/";

Json without_seconds(Json toleration) {
  toleration.erase("tolerationSeconds");
  return toleration;
}

// The API server adds these to each version of a Pod that does not tolerate every NoExecute taint.
bool is_default_toleration(const Json& toleration) {
  return one_of(text_at(toleration, "key"), {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"});
}

bool tolerates_every_eviction(const Json& tolerations) {
  return std::ranges::any_of(items_of(tolerations), [](const Json& each) {
    return text_at(each, "key").empty() && one_of(text_at(each, "effect"), {"", "NoExecute"});
  });
}

bool has_every(const Json& wanted, const Json& among) {
  std::set<Json> present;
  std::ranges::transform(items_of(among), std::inserter(present, present.end()), without_seconds);
  return std::ranges::all_of(items_of(wanted), [&](const Json& each) {
    return is_default_toleration(each) || present.contains(without_seconds(each));
  });
}

bool only_adds_requirements(const Json& old_pod, const Json& new_pod) {
  const Json::array_t& before = items_of(required_node_terms_path().in(old_pod));
  const Json::array_t& now = items_of(required_node_terms_path().in(new_pod));
  const auto extends = [](const Json& old_term, const Json& new_term) {
    return std::ranges::all_of(Words{"matchExpressions", "matchFields"}, [&](std::string_view key) {
      const Json::array_t& old_list = items_at(old_term, key);
      return std::ranges::mismatch(old_list, items_at(new_term, key)).in1 == old_list.end();
    });
  };
  return before.empty() || std::ranges::equal(before, now, extends);
}

// A Pod that waits at a scheduling gate may narrow its choice of nodes.
void accept_narrower_placement(Json& now, Json& before) {
  if (only_adds_requirements(before, now)) {
    erase_node_affinity(now);
    erase_node_affinity(before);
  }
  if (std::ranges::includes(members_at(now, "spec", "nodeSelector"), members_at(before, "spec", "nodeSelector"))) {
    now["spec"].erase("nodeSelector");
    before["spec"].erase("nodeSelector");
  }
}

void accept_new_images(Json::array_t& now, Json::array_t& before) {
  for (std::size_t i = 0; i < std::min(now.size(), before.size()); ++i) {
    // The default pull policy follows the image only when the Pod is made.
    if (field(now[i], "image") != field(before[i], "image")) {
      erase_fields(now[i], {"image", "imagePullPolicy"});
      erase_fields(before[i], {"image", "imagePullPolicy"});
    }
  }
}

// The API server copies a container's AppArmor annotation into its securityContext, which is then there in any case.
void add_contexts_for_app_armor(Json& pod) {
  const Json annotations = annotations_of(pod);
  change_each_container(ensure_field(pod, "spec"), [&](Json& container) {
    if (annotations.contains(concat(kAppArmorAnnotation, text_at(container, "name")))) {
      set_default(container, "securityContext", Json::object());
    }
  });
}

// A new Pod's affinity gains a requirement for each such key that is among its labels.
bool has_label_keys_in_affinity(const Json& pod) {
  const auto uses_label = [&](const Json& entry) {
    const Json& term = entry.contains("podAffinityTerm") ? field(entry, "podAffinityTerm") : entry;
    return std::ranges::any_of(Words{"matchLabelKeys", "mismatchLabelKeys"}, [&](std::string_view keys) {
      return std::ranges::any_of(items_at(term, keys),
                                 [&](const Json& key) { return labels_of(pod).contains(text_of(key)); });
    });
  };
  return std::ranges::any_of(Words{"podAffinity", "podAntiAffinity"}, [&](std::string_view kind) {
    return std::ranges::any_of(members_at(pod, "spec", "affinity", kind), [&](const auto& terms) {
      return std::ranges::any_of(items_of(terms.second), uses_label);
    });
  });
}

void drop_fields_before_1_35(Json& container) {
  container.erase("restartPolicyRules");
  if (text_at(container, "restartPolicy") != "Always") {
    container.erase("restartPolicy");
  }
  for (Json& variable : ensure_list(ensure_field(container, "env"))) {
    if (Json* source = find_writable_field(variable, "valueFrom")) {
      source->erase("fileKeyRef");
    }
  }
}

}  // namespace

void erase_node_affinity(Json& pod) {
  Json& affinity = ensure_field(pod, "spec", "affinity");
  affinity.erase("nodeAffinity");
  if (affinity.empty()) {
    pod["spec"].erase("affinity");
  }
}

void drop_disabled_fields(Json& pod_spec, KubeVersion version) {
  change_each_container(pod_spec, [&](Json& container) {
    if (Json* hooks = find_writable_field(container, "lifecycle"); hooks != nullptr && hooks->contains("stopSignal")) {
      hooks->erase("stopSignal");
      if (hooks->empty()) {
        container.erase("lifecycle");
      }
    }
  });
  if (version.minor >= 35) {
    return;
  }
  pod_spec.erase("hostnameOverride");
  change_each_container(pod_spec, drop_fields_before_1_35);
  for (Json& container : ensure_list(ensure_field(pod_spec, "containers"))) {
    container.erase("restartPolicy");
  }
  std::erase_if(ensure_list(ensure_field(pod_spec, "volumes")),
                [](const Json& volume) { return volume.contains("image"); });
}

void prepare_pod_update(Json& now, Json& before) {
  add_contexts_for_app_armor(now);
  add_contexts_for_app_armor(before);
  for (const std::string_view list : {"initContainers", "containers"}) {
    accept_new_images(ensure_list(ensure_field(now, "spec", list)), ensure_list(ensure_field(before, "spec", list)));
  }
  if (!items_at(before, "spec", "schedulingGates").empty()) {
    accept_narrower_placement(now, before);
  }
}

void check_pod_update(const Update& update) {
  const std::string hint = concat("run the pod from a Deployment or a Job, or ", kMakeAnew);
  const Changed spec = update.object["spec"];
  // The PriorityClass sets the priority and the preemption policy, whatever the manifest says.
  const Words may_change = {"activeDeadlineSeconds", "tolerations", "schedulingGates", "priority", "preemptionPolicy"};
  spec.for_each_member([&](const Changed& member) {
    if (!one_of(member.key, may_change)) {
      member.is_immutable(hint);
    }
  });
  update.object["metadata"]["annotations"].for_each_member([&](const Changed& annotation) {
    if (annotation.key.starts_with(kAppArmorAnnotation)) {
      annotation.is_immutable(hint);
    }
  });
  if (update.old == OldObject::manifest && spec.now.is_from(31) && has_label_keys_in_affinity(update.object.before)) {
    spec.now["affinity"].refuse(
        "is immutable, and the API server added the labels of matchLabelKeys to it, which an apply takes out again",
        hint);
  }
  const Changed deadline = spec["activeDeadlineSeconds"];
  if (deadline.now.integer(kLargestInt32 + 1) > integer_of(deadline.before, kLargestInt32 + 1)) {
    deadline.is_immutable("only shorten it, or " + hint);
  }
  const Changed tolerations = spec["tolerations"];
  if (!has_every(tolerations.before, tolerations.now.json()) ||
      (tolerates_every_eviction(tolerations.now.json()) && !tolerates_every_eviction(tolerations.before))) {
    tolerations.is_immutable("only add tolerations that have a key, or " + hint);
  }
  if (const Changed gates = spec["schedulingGates"]; !has_every(gates.now.json(), gates.before)) {
    gates.is_immutable("only remove them, or " + hint);
  }
}

}  // namespace rendergate::validation::rules
