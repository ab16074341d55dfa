#include "engine/kube/pod/system_fields.h"

#include "engine/kube/object/pod.h"
#include "engine/kube/pod/projection.h"

namespace rendergate {
namespace {

std::string_view qos_class_of(const Json& spec) {
  bool asks_for_any = false;
  bool guaranteed = true;
  const auto count = [&](const Json& holder) {
    const Json& limits = field(holder, "resources", "limits");
    const Json& requests = field(holder, "resources", "requests");
    for (const std::string_view resource : {"cpu", "memory"}) {
      const std::string& limit = text_at(limits, resource);
      const std::string& request = text_at(requests, resource);
      const bool limited = !one_of(limit, {"", "0"});
      asks_for_any = asks_for_any || limited || !one_of(request, {"", "0"});
      guaranteed = guaranteed && limited && one_of(request, {"", limit});
    }
  };
  if (members_at(spec, "resources").empty()) {
    for_each_container(spec, count);
  } else {
    count(spec);
  }
  if (!asks_for_any) {
    return "BestEffort";
  }
  return guaranteed ? "Guaranteed" : "Burstable";
}

}  // namespace

void add_system_fields(Json& object, std::string_view creation_time) {
  ensure_field(object, "metadata", "uid") = kSecondPod.uid;
  ensure_field(object, "metadata", "creationTimestamp") = creation_time;
  if (group_kind_of(object) == GroupKind{"", "Pod"}) {
    ensure_field(object, "metadata", "generation") = 1;
    ensure_field(object, "status", "phase") = "Pending";
    ensure_field(object, "status", "qosClass") = qos_class_of(field(object, "spec"));
  }
}

}  // namespace rendergate
