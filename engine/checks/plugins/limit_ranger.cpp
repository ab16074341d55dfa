#include "engine/checks/plugins/review.h"
#include "engine/kube/facts/claims.h"
#include "engine/kube/object/pod_resources.h"

namespace rendergate::admission {
namespace {

// What a container, a pod or a claim asks for, against one entry of a LimitRange.
class LimitCheck {
 public:
  LimitCheck(Review& review, const Json& range, const Json& limit) : review_(review), range_(range), limit_(limit) {}

  void check(const ResourceList& requests, const ResourceList& limits, const FieldPath& path, In where) const {
    const auto refuse = [&](std::string_view bound, const auto& entry, const std::string& actual) {
      review_.add(where, Status::fail, path,
                  concat("LimitRange ", name_of(range_), " sets the ", bound, " of ", entry.first, " for each ",
                         text_at(limit_, "type"), " at ", entry.second.to_string(), ", but ", actual));
    };
    const auto asked = [&](const std::string& name) {
      const auto shown = [&](const ResourceList& list) {
        return list.contains(name) ? list.at(name).to_string() : "not set";
      };
      return concat("the request is ", shown(requests), " and the limit is ", shown(limits));
    };
    for (const auto& least : read_resources(field(limit_, "min"))) {
      const std::string& name = least.first;
      if (!requests.contains(name) || requests.at(name) < least.second ||
          (limits.contains(name) && limits.at(name) < least.second)) {
        refuse("minimum", least, asked(name));
      }
    }
    for (const auto& most : read_resources(field(limit_, "max"))) {
      const std::string& name = most.first;
      if (!limits.contains(name) || limits.at(name) > most.second ||
          (requests.contains(name) && requests.at(name) > most.second)) {
        refuse("maximum", most, asked(name));
      }
    }
    for (const auto& ratio : read_resources(field(limit_, "maxLimitRequestRatio"))) {
      const auto value_in = [&](const ResourceList& list) {
        return list.contains(ratio.first) ? list.at(ratio.first).to_double() : 0;
      };
      // A little slack, so that rounding does not refuse a ratio that is met exactly.
      if (value_in(requests) == 0 || value_in(limits) == 0 ||
          value_in(limits) / value_in(requests) > ratio.second.to_double() + 1e-9) {
        refuse("largest ratio of limit to request", ratio, asked(ratio.first));
      }
    }
  }

 private:
  Review& review_;
  const Json& range_;
  const Json& limit_;
};

void check_limit(Review& review, const Json& range, const Json& limit) {
  const LimitCheck bounds(review, range, limit);
  const std::string& type = text_at(limit, "type");
  if (type == "Container") {
    visit_containers(review, [&](const Json& container, const FieldPath& path) {
      bounds.check(read_resources(field(container, "resources", "requests")),
                   read_resources(field(container, "resources", "limits")), path / "resources", In::pod);
    });
  } else if (type == "Pod" && !review.pod.is_null()) {
    bounds.check(pod_total(review.pod_spec(), "requests"), pod_total(review.pod_spec(), "limits"), {"spec"}, In::pod);
  } else if (type == "PersistentVolumeClaim") {
    for (const NewClaim& claim : new_claims_of(review.served(), review.pod)) {
      // A claim has no limit, so its request must meet both bounds.
      const ResourceList requests = read_resources(field(*claim.spec, "resources", "requests"));
      bounds.check(requests, requests, claim.path / "resources", claim.in_pod ? In::pod : In::object);
    }
  }
}

// The API server takes the defaults of whichever it lists first.
void warn_of_rival_defaults(Review& review, const std::vector<const Json*>& ranges) {
  std::map<std::string, std::pair<const Json*, Json>> first_given;
  for (const Json* range : ranges) {
    for (const Json& limit : items_at(*range, "spec", "limits")) {
      for (const std::string_view which : {"default", "defaultRequest"}) {
        for (const auto& [name, value] : members_at(limit, which)) {
          const std::string what = concat(which, ' ', name);
          const auto& [earlier, earlier_value] = first_given.try_emplace(what, range, value).first->second;
          if (earlier != range && earlier_value != value) {
            review.add(In::object, Status::warn, {},
                       concat("LimitRanges ", name_of(*earlier), " and ", name_of(*range), " differ in their ", what,
                              ", so a pod may get either"),
                       "give defaults in only one LimitRange of a namespace");
            return;
          }
        }
      }
    }
  }
}

}  // namespace

// Containers, pods and claims must stay within every LimitRange of their namespace.
void check_limit_ranges(Review& review) {
  if (review.namespace_name.empty()) {
    return;
  }
  const std::vector<const Json*> ranges = review.cluster.list({"", "LimitRange"}, review.namespace_name);
  for (const Json* range : ranges) {
    for (const Json& limit : items_at(*range, "spec", "limits")) {
      check_limit(review, *range, limit);
    }
  }
  if (!review.pod.is_null() || kind_of(review.manifest) == "LimitRange") {
    warn_of_rival_defaults(review, ranges);
  }
}

}  // namespace rendergate::admission
