#include "engine/kube/object/priority.h"

#include "engine/checks/plugins/review.h"

namespace rendergate::admission {
namespace {

constexpr std::int64_t kHighestUserPriority = 1'000'000'000;

void check_priority_class(Review& review) {
  const std::string& name = name_of(review.manifest);
  if (system_priority(name)) {
    return;
  }
  if (name.starts_with("system-")) {
    review.refuse_object({"metadata", "name"}, "names that start with system- are reserved");
  }
  if (integer_of(field(review.manifest, "value")) > kHighestUserPriority) {
    review.refuse_object({"value"}, concat("may be at most ", kHighestUserPriority));
  }
  if (!is_true(field(review.manifest, "globalDefault"))) {
    return;
  }
  for (const Json* other : review.cluster.list(kPriorityClass)) {
    if (is_true(field(*other, "globalDefault")) && name_of(*other) != name) {
      review.refuse_object({"globalDefault"},
                           concat("PriorityClass ", name_of(*other), " is the default too, and only one may be"));
    }
  }
}

}  // namespace

// A pod's PriorityClass must exist, and it alone sets the priority and the preemption policy.
void check_priority(Review& review) {
  if (group_kind_of(review.manifest) == kPriorityClass) {
    check_priority_class(review);
  }
  if (review.pod.is_null()) {
    return;
  }
  const std::string& name = text_at(review.pod_spec(), "priorityClassName");
  const Json* found = review.cluster.find(kPriorityClass, "", name);
  if (found == nullptr && !name.empty() && !system_priority(name)) {
    review.miss(In::pod, {"spec", "priorityClassName"}, "PriorityClass " + name);
    return;
  }
  const Json priority = found != nullptr ? integer_of(field(*found, "value")) : system_priority(name).value_or(0);
  const Json preemption = found != nullptr ? field(*found, "preemptionPolicy") : Json(kDefaultPreemptionPolicy);
  for (const auto& [key, computed] : {std::pair{"priority", &priority}, {"preemptionPolicy", &preemption}}) {
    if (field(review.pod_spec(), key) != *computed) {
      review.refuse_pod({"spec", key}, concat("must be left to the PriorityClass, which gives ", brief(*computed)),
                        "drop this field");
    }
  }
}

}  // namespace rendergate::admission
