#include "engine/policies/kyverno/autogen.h"

#include <array>

#include "engine/document/field_path.h"
#include "engine/document/json_parser.h"
#include "engine/kube/object/resource.h"
#include "engine/policies/kyverno/kind_selector.h"

namespace rendergate::kyverno {
namespace {

constexpr std::string_view kAutogenAnnotation = "pod-policies.kyverno.io/autogen-controllers";
constexpr std::size_t kMaxAutogenName = 63;
constexpr auto kTemplateControllers = std::to_array<std::string_view>(
    {"DaemonSet", "Deployment", "Job", "ReplicaSet", "ReplicationController", "StatefulSet"});

// The controllers that one derived rule is for.
struct AutogenTarget {
  std::string_view prefix;
  std::string_view template_path;
  Strings kinds;

  bool is_cron_job() const { return kinds == Strings{"CronJob"}; }
};

// Every `resources` of a match or an exclude block.
std::vector<const Json*> resource_descriptions(const Json& block) {
  std::vector<const Json*> descriptions = {&field(block, "resources")};
  for (const std::string_view list : {"any", "all"}) {
    for (const Json& filter : items_at(block, list)) {
      descriptions.push_back(&field(filter, "resources"));
    }
  }
  return descriptions;
}

bool describes_pods(const Json* resources) {
  return std::ranges::any_of(items_at(*resources, "kinds"),
                             [](const Json& kind) { return KindSelector::parse(text_of(kind)).kind == "Pod"; });
}

bool describes_kinds(const Json* resources) { return !items_at(*resources, "kinds").empty(); }

bool is_beyond_autogen(const Json* resources) {
  return !text_at(*resources, "name").empty() || !items_at(*resources, "names").empty() ||
         !field(*resources, "selector").is_null() || !field(*resources, "annotations").is_null() ||
         (items_at(*resources, "kinds").size() > 1 && describes_pods(resources));
}

// Only a bare kind counts here: a policy for "v1/Pod" alone gets no autogen.
bool asks_for_autogen(const Json* resources) {
  return std::ranges::any_of(items_at(*resources, "kinds"), [](const Json& kind) {
    return one_of(text_of(kind), {"Pod", "CronJob"}) || contains(kTemplateControllers, text_of(kind));
  });
}

bool policy_allows_autogen(const Json::array_t& rules) {
  const auto has_json_patch = [](const Json& mutation) { return !text_at(mutation, "patchesJson6902").empty(); };
  bool asked = false;
  for (const Json& rule : rules) {
    const Json& mutation = field(rule, "mutate");
    if (!members_at(rule, "generate").empty() || has_json_patch(mutation) ||
        std::ranges::any_of(items_at(mutation, "foreach"), has_json_patch)) {
      return false;
    }
    for (const std::string_view block : {"match", "exclude"}) {
      const std::vector<const Json*> descriptions = resource_descriptions(field(rule, block));
      if (std::ranges::any_of(descriptions, is_beyond_autogen)) {
        return false;
      }
      asked = asked || std::ranges::any_of(descriptions, asks_for_autogen);
    }
  }
  return asked;
}

std::vector<AutogenTarget> autogen_targets(const Json& policy) {
  const Json& annotation = field(annotations_of(policy), kAutogenAnnotation);
  const auto is_wanted = [&](std::string_view kind) {
    return annotation.is_null() || text_of(annotation) == "all" || contains(split(text_of(annotation), ","), kind);
  };
  Strings kinds;
  for (const std::string_view kind : kTemplateControllers) {
    if (is_wanted(kind)) {
      kinds.emplace_back(kind);
    }
  }
  std::vector<AutogenTarget> targets;
  if (!kinds.empty()) {
    targets.push_back({"autogen-", "spec.template", std::move(kinds)});
  }
  if (is_wanted("CronJob")) {
    targets.push_back({"autogen-cronjob-", "spec.jobTemplate.spec.template", {"CronJob"}});
  }
  return targets;
}

bool is_rule_for_pods(const Json& rule) {
  const std::vector<const Json*> excluded = resource_descriptions(field(rule, "exclude"));
  return !text_at(rule, "name").starts_with("autogen-") &&
         std::ranges::any_of(resource_descriptions(field(rule, "match")), describes_pods) &&
         (std::ranges::none_of(excluded, describes_kinds) || std::ranges::any_of(excluded, describes_pods));
}

void retarget_kinds(Json& block, const AutogenTarget& target) {
  for (const std::string_view list : {"any", "all"}) {
    if (items_at(block, list).empty()) {
      continue;
    }
    for (Json& filter : block[list].writable_items()) {
      if (target.is_cron_job() || describes_pods(&field(filter, "resources"))) {
        ensure_field(filter, "resources", "kinds") = target.kinds;
      }
    }
    return;
  }
  if (describes_kinds(&field(block, "resources"))) {
    ensure_field(block, "resources", "kinds") = target.kinds;
  }
}

Json under_template(const Json& value, const AutogenTarget& target) {
  Json wrapped;
  FieldPath::from_dotted(target.template_path).ensure_in(wrapped) = value;
  return wrapped;
}

Json non_null_fields(const Json& object, std::initializer_list<std::string_view> keys) {
  Json kept = Json::object();
  for (const std::string_view key : keys) {
    if (const Json& value = field(object, key); !value.is_null()) {
      ensure_field(kept, key) = value;
    }
  }
  return kept;
}

// A message's `$(./../pattern/spec/x)` must follow the pattern down to the template.
std::string shift_message_references(std::string message, std::string_view pivot, const AutogenTarget& target) {
  const std::string shift = "/" + replace_all(target.template_path, ".", "/");
  for (std::size_t start = message.find("$("); start != std::string::npos; start = message.find("$(", start + 2)) {
    const std::string_view rest = std::string_view(message).substr(start);
    const std::string_view reference = rest.substr(0, rest.find_first_of(") "));
    std::size_t at = reference.find(pivot);
    if (at == std::string_view::npos || (start > 0 && message[start - 1] == '\\')) {
      continue;
    }
    at += pivot.size();
    if (pivot == "anyPattern") {
      at = std::min(reference.find('/', at + 1), reference.size());
    }
    message.insert(start + at, shift);
  }
  return message;
}

// A `mutate` moved to the pod template, or null if there is nothing to derive. As in Kyverno, targets are lost, and so
// are a loop's order and inner loops.
Json mutation_for_controllers(const Json& mutation, const AutogenTarget& target) {
  constexpr std::string_view kPatch = "patchStrategicMerge";
  Json derived;
  if (const Json& patch = field(mutation, kPatch); !patch.is_null()) {
    ensure_field(derived, kPatch) = under_template(patch, target);
    return derived;
  }
  for (const Json& loop : items_at(mutation, "foreach")) {
    Json kept = non_null_fields(loop, {"list", "context", "preconditions"});
    ensure_field(kept, kPatch) = under_template(field(loop, kPatch), target);
    derived["foreach"].push_back(std::move(kept));
  }
  return derived;
}

Json validation_for_controllers(Json validation, const AutogenTarget& target) {
  std::string_view pivot = "pattern";
  if (!field(validation, "pattern").is_null()) {
    validation["pattern"] = under_template(validation["pattern"], target);
  } else if (!items_at(validation, "anyPattern").empty()) {
    pivot = "anyPattern";
    for (Json& pattern : validation["anyPattern"].writable_items()) {
      pattern = under_template(pattern, target);
    }
  }
  for (const std::string_view root : {"object", "oldObject"}) {
    if (const Json& tree = field(validation, "assert", root); tree.is_object()) {
      ensure_field(validation, "assert", root) = under_template(tree, target);
    }
  }
  if (const std::string& message = text_at(validation, "message"); !message.empty()) {
    validation["message"] = shift_message_references(message, pivot, target);
  }
  return validation;
}

// Kyverno replaces bytes in the rule's JSON, so keys and prose change too.
Json rewrite_object_paths(const Json& rule, const AutogenTarget& target) {
  const std::string_view request = field(rule, "validate", "cel").is_null() ? "request." : "";
  std::string text = to_json_text(rule);
  for (const std::string_view part : {"spec", "metadata"}) {
    for (const std::string_view root : {"object.", "oldObject."}) {
      text = replace_all(text, concat(request, root, part), concat(request, root, target.template_path, '.', part));
    }
  }
  return parse_json(text).value();
}

// The rule rewritten for these controllers, or null if it does nothing that Kyverno derives.
Json rule_for_controllers(const Json& rule, const AutogenTarget& target) {
  Json derived = non_null_fields(rule, {"match", "exclude", "context", "preconditions", "celPreconditions",
                                        "verifyImages", "skipBackgroundRequests"});
  if (Json mutation = mutation_for_controllers(field(rule, "mutate"), target); !mutation.is_null()) {
    derived["mutate"] = std::move(mutation);
  } else if (!members_at(rule, "validate").empty() && field(rule, "validate", "manifests").is_null()) {
    derived["validate"] = validation_for_controllers(field(rule, "validate"), target);
  } else if (items_at(rule, "verifyImages").empty()) {
    return {};
  }
  derived["name"] = concat(target.prefix, text_at(rule, "name")).substr(0, kMaxAutogenName);
  for (const std::string_view name : {"match", "exclude"}) {
    if (Json* block = find_writable_field(derived, name)) {
      retarget_kinds(*block, target);
    }
  }
  return rewrite_object_paths(derived, target);
}

}  // namespace

Json::array_t autogen_rules(const Json& policy) {
  const Json::array_t& rules = items_at(policy, "spec", "rules");
  Json::array_t derived;
  if (!policy_allows_autogen(rules)) {
    return derived;
  }
  const std::vector<AutogenTarget> targets = autogen_targets(policy);
  for (const Json& rule : rules) {
    if (!is_rule_for_pods(rule)) {
      continue;
    }
    for (const AutogenTarget& target : targets) {
      if (Json each = rule_for_controllers(rule, target); !each.is_null()) {
        derived.push_back(std::move(each));
      }
    }
  }
  return derived;
}

}  // namespace rendergate::kyverno
