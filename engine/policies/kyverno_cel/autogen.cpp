#include "engine/policies/kyverno_cel/autogen.h"

#include "engine/base/text.h"

namespace rendergate::kyverno_cel {
namespace {

// Controllers that keep their pod template in the same place.
struct ControllerFamily {
  std::string_view group;
  Strings resources;
  std::string_view template_path;
};

bool matches_only_pods(const Json& match) {
  const Json::array_t& rules = items_at(match, "resourceRules");
  const auto selects = [&](std::string_view key) {
    return !field(match, key, "matchLabels").empty() || !field(match, key, "matchExpressions").empty();
  };
  const auto is_only = [&](std::string_view key, std::string_view value) {
    const Json::array_t& listed = items_at(rules.front(), key);
    return listed.size() == 1 && text_of(listed.front()) == value;
  };
  return rules.size() == 1 && !selects("objectSelector") && !selects("namespaceSelector") &&
         field(match, "excludeResourceRules").empty() && field(rules.front(), "resourceNames").empty() &&
         is_only("apiGroups", "") && is_only("apiVersions", "v1") && is_only("resources", "pods");
}

// Kyverno replaces text, so messages and string literals change too.
std::string move_to_template(std::string text, std::string_view path, const Strings& roots, const Strings& fields) {
  for (const std::string& root : roots) {
    for (const std::string& name : fields) {
      text = replace_all(text, concat(root, '.', name), concat(root, '.', path, '.', name));
    }
  }
  return text;
}

void rewrite_validating(Json& value, std::string_view path) {
  if (value.is_string()) {
    value = move_to_template(text_of(value), path, {"object", "oldObject"}, {"spec", "metadata"});
  }
  change_each_child(value, [&](Json& child) { rewrite_validating(child, path); });
}

std::string mutating_expression(const std::string& written, std::string_view path) {
  std::string text =
      move_to_template(written, path, {"object", "Object"}, {"spec", "metadata.labels", "metadata.annotations"});
  if (trim(text).starts_with("Object{")) {
    const std::vector<std::string_view> keys = split(path, ".");
    for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
      text = concat("Object{", *key, ": ", text, "\n}");
    }
  }
  return text;
}

// Kyverno leaves variables and JSON patches as they are.
void rewrite_mutating(Json& spec, std::string_view path) {
  const auto rewrite = [&](Json& holder) {
    ensure_field(holder, "expression") = mutating_expression(text_at(holder, "expression"), path);
  };
  change_each_child(spec["matchConditions"], rewrite);
  change_each_child(spec["mutations"], [&](Json& mutation) {
    if (field(mutation, "applyConfiguration").is_object()) {
      rewrite(mutation["applyConfiguration"]);
    }
  });
}

}  // namespace

std::vector<Json> autogen_specs(const Json& spec) {
  if (!matches_only_pods(field(spec, "matchConstraints"))) {
    return {};
  }
  std::vector<ControllerFamily> families = {
      {"apps", {"daemonsets", "deployments", "replicasets", "statefulsets"}, "spec.template"},
      {"batch", {"jobs"}, "spec.template"},
      {"batch", {"cronjobs"}, "spec.jobTemplate.spec.template"},
  };
  const Json& chosen = field(spec, "autogen", "podControllers", "controllers");
  std::vector<Json> specs;
  for (ControllerFamily& family : families) {
    std::erase_if(family.resources, [&](const std::string& name) {
      return chosen.is_array() && !contains(items_of(chosen), Json(name));
    });
    if (family.resources.empty()) {
      continue;
    }
    Json& derived = specs.emplace_back(spec);
    if (spec.contains("mutations")) {
      rewrite_mutating(derived, family.template_path);
    } else {
      rewrite_validating(derived, family.template_path);
    }
    Json& rule = derived["matchConstraints"]["resourceRules"][0];
    rule["apiGroups"] = Json::array({family.group});
    rule["resources"] = family.resources;
  }
  return specs;
}

}  // namespace rendergate::kyverno_cel
