#include "engine/kube/pod/projection.h"

#include <set>

#include "engine/kube/api/api_types.h"
#include "engine/kube/api/computed_defaults.h"
#include "engine/kube/api/defaults.h"
#include "engine/kube/object/pod.h"
#include "engine/kube/pod/pod_admission.h"

namespace rendergate {
namespace {

// What a controller does to its template to make a Pod.
class PodBuilder {
 public:
  PodBuilder(const Json& workload, const GeneratedNames& names, Json& pod)
      : workload_(workload), names_(names), metadata_(pod["metadata"]), spec_(pod["spec"]), name_(name_of(workload)) {
    if (name_.empty()) {
      name_ = concat(name_or_prefix_of(workload), names.suffix);
    }
  }

  void build(Controller controller) {
    switch (controller) {
      case Controller::deployment:
        return own_by_replica_set("pod-template-hash");
      case Controller::rollout:
        return own_by_replica_set("rollouts-pod-template-hash");
      case Controller::stateful_set:
        return own_by_stateful_set();
      case Controller::daemon_set:
        return own_by_daemon_set();
      case Controller::job:
        return own_by_job(name_, field(workload_, "spec"));
      case Controller::cron_job:
        return own_by_job(concat(name_, '-', names_.schedule_minute), field(workload_, "spec", "jobTemplate", "spec"));
      default:
        return own_directly();
    }
  }

 private:
  void label(std::string_view key, std::string_view value) { ensure_field(metadata_, "labels", key) = value; }

  void own(std::string_view api_version, std::string_view kind, const std::string& name) {
    metadata_["generateName"] = name + '-';
    Json::object_t owner;
    owner["apiVersion"] = api_version;
    owner["blockOwnerDeletion"] = true;
    owner["controller"] = true;
    owner["kind"] = kind;
    owner["name"] = name;
    owner["uid"] = names_.uid;
    metadata_["ownerReferences"].push_back(std::move(owner));
  }

  void own_directly() { own(text_at(workload_, "apiVersion"), kind_of(workload_), name_); }

  void own_by_replica_set(std::string_view hash_label) {
    own("apps/v1", "ReplicaSet", concat(name_, '-', names_.template_hash));
    label(hash_label, names_.template_hash);
  }

  void own_by_stateful_set() {
    own_directly();
    const Json& spec = field(workload_, "spec");
    const std::string ordinal =
        concat(static_cast<std::int32_t>(integer_of(field(spec, "ordinals", "start"))) + std::int64_t{names_.ordinal});
    const std::string pod_name = concat(name_, '-', ordinal);
    metadata_["name"] = pod_name;
    label("apps.kubernetes.io/pod-index", ordinal);
    label("controller-revision-hash", concat(name_, '-', names_.template_hash));
    label("statefulset.kubernetes.io/pod-name", pod_name);
    spec_["hostname"] = pod_name;
    spec_.erase("subdomain");
    if (!text_at(spec, "serviceName").empty()) {
      spec_["subdomain"] = text_at(spec, "serviceName");
    }
    add_claim_volumes(items_at(spec, "volumeClaimTemplates"), pod_name);
  }

  // A claim hides the template's volume of the same name.
  void add_claim_volumes(const Json::array_t& claims, const std::string& pod_name) {
    if (claims.empty()) {
      return;
    }
    Json::array_t volumes;
    std::set<std::string_view> claimed;
    for (const Json& claim : claims) {
      if (claimed.insert(name_of(claim)).second) {
        volumes.push_back({{"name", name_of(claim)},
                           {"persistentVolumeClaim", {{"claimName", concat(name_of(claim), '-', pod_name)}}}});
      }
    }
    std::ranges::copy_if(items_at(spec_, "volumes"), std::back_inserter(volumes),
                         [&](const Json& volume) { return !claimed.contains(text_at(volume, "name")); });
    spec_["volumes"] = std::move(volumes);
  }

  void own_by_daemon_set() {
    own_directly();
    label("controller-revision-hash", names_.template_hash);
    label("pod-template-generation", "1");
    tolerate("not-ready", "NoExecute");
    tolerate("unreachable", "NoExecute");
    for (const std::string_view condition : {"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"}) {
      tolerate(condition, "NoSchedule");
    }
    if (is_true(field(spec_, "hostNetwork"))) {
      tolerate("network-unavailable", "NoSchedule");
    }
  }

  // Takes the place of the author's toleration if that differs only in its seconds.
  void tolerate(std::string_view condition, std::string_view effect) {
    const Json wanted = {{"key", concat("node.kubernetes.io/", condition)}, {"operator", "Exists"}, {"effect", effect}};
    Json::array_t& tolerations = ensure_list(spec_["tolerations"]);
    const auto same = std::ranges::find_if(tolerations, [&](Json toleration) {
      toleration.erase("tolerationSeconds");
      return toleration == wanted;
    });
    (same == tolerations.end() ? tolerations.emplace_back() : *same) = wanted;
  }

  void own_by_job(const std::string& job_name, const Json& job_spec) {
    own("batch/v1", "Job", job_name);
    ensure_list(metadata_["finalizers"]).emplace_back("batch.kubernetes.io/job-tracking");
    if (!is_true(field(job_spec, "manualSelector"))) {
      for (const std::string_view prefix : {"", "batch.kubernetes.io/"}) {
        label(concat(prefix, "job-name"), job_name);
        label(concat(prefix, "controller-uid"), names_.uid);
      }
    }
    if (text_at(job_spec, "completionMode") == "Indexed") {
      add_completion_index(job_name);
    }
  }

  void add_completion_index(const std::string& job_name) {
    constexpr std::string_view kIndexKey = "batch.kubernetes.io/job-completion-index";
    const std::string index = concat(names_.ordinal);
    label(kIndexKey, index);
    ensure_field(metadata_, "annotations", kIndexKey) = index;
    metadata_["generateName"] = concat(job_name, '-', index, '-');
    spec_["hostname"] = concat(job_name, '-', index);
    const Json reference = {{"apiVersion", "v1"}, {"fieldPath", concat("metadata.labels['", kIndexKey, "']")}};
    change_each_container(spec_, [&](Json& container) {
      Json::array_t& env = ensure_list(ensure_field(container, "env"));
      if (std::ranges::none_of(env, [](const Json& each) { return text_at(each, "name") == "JOB_COMPLETION_INDEX"; })) {
        env.push_back({{"name", "JOB_COMPLETION_INDEX"}, {"valueFrom", {{"fieldRef", reference}}}});
      }
    });
  }

  const Json& workload_;
  const GeneratedNames& names_;
  Json& metadata_;
  Json& spec_;
  std::string name_;
};

Json pod_from_template(const Json& pod_template, std::string_view namespace_name) {
  Json metadata = with_defaults(field(pod_template, "metadata"), object_meta_type());
  metadata = only_fields(metadata, {"annotations", "finalizers", "labels"});
  metadata.set("namespace", namespace_name);
  Json pod;
  pod["apiVersion"] = "v1";
  pod["kind"] = "Pod";
  pod["metadata"] = std::move(metadata);
  const Json& spec = field(pod_template, "spec");
  pod["spec"] = with_defaults(spec.is_object() ? spec : null_json(), pod_spec_type());
  default_pod(pod);
  return pod;
}

}  // namespace

Json project_pod(const Json& workload, const WorkloadKind& kind, std::string_view namespace_name,
                 const Cluster& cluster, const GeneratedNames& names) {
  Json pod;
  if (kind.is_bare_pod()) {
    pod = as_served(workload, namespace_name);
  } else {
    pod = pod_from_template(kind.template_path.in(workload), namespace_name);
    PodBuilder(workload, names, pod).build(kind.controller);
  }
  apply_pod_admission(pod, cluster, names.suffix);
  return pod;
}

void finish_pod(Json& pod, const WorkloadKind& kind) {
  if (name_of(pod).empty()) {
    constexpr std::size_t kLongestPrefix = 58;
    std::string name = concat(name_or_prefix_of(pod).substr(0, kLongestPrefix), kFirstPod.suffix);
    ensure_field(pod, "metadata", "name") = std::move(name);
  }
  if (kind.controller == Controller::daemon_set) {
    const Json this_node = {{"key", "metadata.name"}, {"operator", "In"}, {"values", Json::array({kFirstPod.node})}};
    required_node_terms_path().ensure_in(pod) = Json::array({Json{{"matchFields", Json::array({this_node})}}});
  }
}

}  // namespace rendergate
