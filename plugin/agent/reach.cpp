#include "plugin/agent/reach.h"

#include "engine/base/hash.h"
#include "engine/gate/policy_set.h"
#include "engine/kube/object/resource.h"

namespace rendergate::agent {
namespace {

// The one namespace whose apps an object can concern, or empty.
std::string namespace_concerned(const Json& object) {
  const auto [group, kind] = group_kind_of(object);
  if (group.empty() && kind == "Namespace") {
    return name_of(object);
  }
  if (group.empty() && kind == "PersistentVolume") {
    return text_at(object, "spec", "claimRef", "namespace");
  }
  const bool is_local = group.empty()
                            ? one_of(kind, {"ResourceQuota", "LimitRange", "ServiceAccount", "PersistentVolumeClaim"})
                            : is_policy(object) && kind != "PolicyException";
  return is_local ? namespace_of(object) : "";
}

// What a Node has in common with the others of its pool.
Json shape_of_node(const Json& node) {
  Json labels = labels_of(node);
  labels.erase("kubernetes.io/hostname");
  return {labels, field(node, "spec", "taints"), field(node, "status", "allocatable")};
}

}  // namespace

void Reach::add(const Reach& other) {
  every_app |= other.every_app;
  failing_apps |= other.failing_apps;
  namespaces.insert(other.namespaces.begin(), other.namespaces.end());
  projects.insert(other.projects.begin(), other.projects.end());
  apps.insert(other.apps.begin(), other.apps.end());
}

bool Reach::names(const Json& application) const {
  return apps.contains(key_of_application(application)) || projects.contains(text_at(application, "spec", "project"));
}

bool Reach::includes(const Json& application) const {
  const auto is_within = [&](const Json& resource) { return namespaces.contains(text_at(resource, "namespace")); };
  return every_app || (failing_apps && is_failing(application)) || names(application) ||
         is_within(field(application, "spec", "destination")) ||
         std::ranges::any_of(items_at(application, "status", "resources"), is_within);
}

std::string key_of_application(const Json& application) {
  return concat(namespace_of(application), '/', name_of(application));
}

bool is_failing(const Json& application) {
  return std::ranges::any_of(items_at(application, "status", "conditions"), [](const Json& condition) {
    const std::string& message = text_at(condition, "message");
    return has_substring(message, "rendergate denied") || has_substring(message, "rendergate could not judge");
  });
}

FactsDigest::FactsDigest(const snapshot::Snapshot& facts) {
  for (const Json& object : facts.objects) {
    add(object, facts.looked_up_kinds.contains(kind_of(object)));
  }
}

void FactsDigest::add(const Json& object, bool is_looked_up) {
  Reach& reach = reach_[sha256_hex(to_json_text(object))];
  const GroupKind type = group_kind_of(object);
  if (is_looked_up) {
    reach.every_app = true;
  } else if (type == GroupKind{"argoproj.io", "Application"}) {
    reach.apps = {key_of_application(object)};
  } else if (type == GroupKind{"argoproj.io", "AppProject"}) {
    reach.projects = {name_of(object)};
  } else if (type == GroupKind{"", "Node"}) {
    // An autoscaler adds and removes Nodes all day. Every app is judged again only if a whole pool comes or goes.
    reach.failing_apps = true;
    reach_[sha256_hex(to_json_text(shape_of_node(object)))].every_app = true;
  } else if (const std::string namespace_name = namespace_concerned(object); !namespace_name.empty()) {
    reach.failing_apps = true;
    reach.namespaces = {namespace_name};
  } else {
    reach.every_app = true;
  }
}

Reach FactsDigest::reach_of_changes_since(const FactsDigest& before) const {
  Reach changed;
  for (const auto& [one, other] : {std::pair(this, &before), std::pair(&before, this)}) {
    for (const auto& [digest, reach] : one->reach_) {
      if (!other->reach_.contains(digest)) {
        changed.add(reach);
      }
    }
  }
  return changed;
}

}  // namespace rendergate::agent
