#include "plugin/kyverno_test/values.h"

#include "engine/kube/object/namespace.h"
#include "engine/policies/request_variables.h"
#include "plugin/kyverno_test/fields.h"

namespace rendergate::suite {
namespace {

void add_values(Json& to, const Cursor& values) {
  for (const auto& [name, value] : map_members(values)) {
    ensure_field(to, name) = value;
  }
}

void read_policy_values(const Cursor& policy, Values::OfPolicy& values) {
  allow_members(policy, {"name", "resources", "rules"});
  for (const Cursor& resource : member(policy, "resources").items()) {
    allow_members(resource, {"name", "values"});
    add_values(values.by_resource[scalar_text(member(resource, "name"))], member(resource, "values"));
  }
  for (const Cursor& rule : member(policy, "rules").items()) {
    allow_members(rule, {"name", "values", "foreachValues"});
    Json& rule_values = values.by_rule[scalar_text(member(rule, "name"))];
    add_values(rule_values, member(rule, "values"));
    // Kyverno gives every element the first value of each list.
    const Cursor lists = member(rule, "foreachValues");
    for (const auto& [name, list] : map_members(lists)) {
      if (!lists[name].items().empty()) {
        ensure_field(rule_values, name) = list[0];
      }
    }
  }
}

Json read_namespace_labels(const Cursor& entry) {
  allow_members(entry, {"name", "labels"});
  Json object = namespace_object(scalar_text(member(entry, "name")));
  const Cursor labels = member(entry, "labels");
  for (const auto& [key, value] : map_members(labels)) {
    ensure_field(object, "metadata", "labels", key) = scalar_text(labels[key]);
  }
  return object;
}

Subresource read_subresource(const Cursor& entry) {
  allow_members(entry, {"subresource", "parentResource"});
  const Cursor child = member(entry, "subresource");
  const Cursor parent = member(entry, "parentResource");
  const std::string name = member(child, "name").text();
  return {.api_version = api_version_in(child),
          .kind = member(child, "kind").text(),
          .name = std::string(split(name, "/").back()),
          .parent_api_version = api_version_in(parent),
          .parent_kind = member(parent, "kind").text()};
}

}  // namespace

Values Values::read(const Cursor& root) {
  allow_members(root, {"apiVersion", "kind", "metadata", "globalValues", "policies", "namespaceSelector", "namespaces",
                       "subresources"});
  Values values;
  add_values(values.global, member(root, "globalValues"));
  for (const Cursor& policy : member(root, "policies").items()) {
    read_policy_values(policy, values.by_policy[scalar_text(member(policy, "name"))]);
  }
  for (const Cursor& entry : member(root, "namespaceSelector").items()) {
    values.namespaces.push_back(read_namespace_labels(entry));
  }
  for (const Cursor& entry : member(root, "namespaces").items()) {
    Json object = namespace_object(scalar_text(entry["metadata"]["name"]));
    add_values(object, entry);
    values.namespaces.push_back(std::move(object));
  }
  for (const Cursor& entry : member(root, "subresources").items()) {
    values.subresources.push_back(read_subresource(entry));
  }
  return values;
}

GivenVariables Values::variables_for(std::string_view policy, std::string_view resource) const {
  GivenVariables inputs;
  inputs.values = global;
  const auto own = by_policy.find(policy);
  if (own == by_policy.end()) {
    return inputs;
  }
  inputs.rule_values = own->second.by_rule;
  for (const auto& [rule, values] : own->second.by_rule) {
    inputs.rule_values.try_emplace("autogen-" + rule, values);
    inputs.rule_values.try_emplace("autogen-cronjob-" + rule, values);
  }
  if (const auto found = own->second.by_resource.find(resource); found != own->second.by_resource.end()) {
    for (const auto& [name, value] : members_of(found->second)) {
      inputs.values[name] = value;
    }
  }
  return inputs;
}

Json with_values(Json object, std::string_view variable, const Json& values) {
  Json own;
  for (const auto& [name, value] : members_of(values)) {
    if (name == variable || name.starts_with(concat(variable, '.'))) {
      own[name] = value;
    }
  }
  const FieldPath place = FieldPath::from_dotted(variable);
  Json variables;
  place.ensure_in(variables) = std::move(object);
  overlay_values(variables, own);
  return std::move(place.ensure_in(variables));
}

}  // namespace rendergate::suite
