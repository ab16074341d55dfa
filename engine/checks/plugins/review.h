#pragma once

#include <string>
#include <string_view>

#include "engine/admission/outcome.h"
#include "engine/kube/facts/cluster.h"
#include "engine/kube/pod/workload.h"

namespace rendergate::admission {

// What the path of a finding points into.
enum class In { object, pod };

// An object and its Pod as the API server or the scheduler gets them, and the findings about each.
struct Review {
  // Without defaults.
  const Json& manifest;

  // The projected Pod, or null if the object makes none. A DaemonSet's is not tied to a node.
  const Json& pod;
  const WorkloadKind* workload;
  std::string_view namespace_name;
  const Cluster& cluster;

  // The check and the rule that new findings are filed under.
  Check check = Check::admission;
  std::string_view source;

  Outcomes on_object;
  Outcomes on_pod;

  // Null until served() is called, which few checks need to.
  mutable Json made_as_served;

  // The manifest with the API server's defaults.
  const Json& served() const;
  const Json& pod_spec() const { return field(pod, "spec"); }

  [[gnu::cold]] void add(In where, Status status, FieldPath path, std::string message, std::string hint = "") {
    const std::string policy = check == Check::admission ? "kube-apiserver" : "kube-scheduler";
    (where == In::pod ? on_pod : on_object)
        .push_back(
            {{status, enforced(status), check, policy, std::string(source), std::move(message), "", std::move(hint)},
             std::move(path)});
  }

  void refuse_pod(FieldPath path, std::string message, std::string hint = "") {
    add(In::pod, Status::fail, std::move(path), std::move(message), std::move(hint));
  }

  void refuse_object(FieldPath path, std::string message, std::string hint = "") {
    add(In::object, Status::fail, std::move(path), std::move(message), std::move(hint));
  }

  // Absence is evidence only when the facts are complete.
  Status status_of_absence() const { return cluster.complete() ? Status::fail : Status::warn; }

  void miss(In where, FieldPath path, const std::string& what) {
    add(where, status_of_absence(), std::move(path),
        what + (cluster.complete() ? " does not exist" : " is not known to exist"),
        "add it to the render, or to the cluster facts if it exists");
  }
};

// Runs the API server's own checks, in its order.
void run_plugins(Review& review);

void check_namespace_lifecycle(Review& review);
void check_limit_ranges(Review& review);
void check_service_account(Review& review);
void check_priority(Review& review);
void check_runtime_class(Review& review);
void check_resource_quotas(Review& review);
void check_pod_inputs(Review& review);

// Visits the init containers and the containers, each with its path in the Pod.
template <typename Visit>
void visit_containers(const Review& review, Visit visit) {
  for (const std::string_view list : {"initContainers", "containers"}) {
    const Json::array_t& containers = items_at(review.pod_spec(), list);
    for (std::size_t i = 0; i < containers.size(); ++i) {
      visit(containers[i], FieldPath{"spec", list} / i);
    }
  }
}

}  // namespace rendergate::admission
