#include "engine/policies/kyverno/pod_security_rule.h"

#include <array>
#include <set>

#include "engine/base/wildcard.h"
#include "engine/checks/podsecurity/profile.h"
#include "engine/checks/podsecurity/standards.h"
#include "engine/expr/jmespath/errors.h"
#include "engine/kube/object/resource.h"
#include "engine/kube/pod/workload.h"

namespace rendergate::kyverno {
namespace {

using podsecurity::Level;
using podsecurity::Violation;
using podsecurity::Violations;

constexpr KubeVersion kNewestStandards{34};

enum class ControlScope { pod, containers, both };

struct NamedControl {
  std::string_view name;

  // The id of the control in Kubernetes, without "_baseline" or "_restricted".
  std::string_view id;
  ControlScope scope;
  Level level = Level::baseline;
};

constexpr auto kNamedControls = std::to_array<NamedControl>({
    {"HostProcess", "windowsHostProcess", ControlScope::both},
    {"Host Namespaces", "hostNamespaces", ControlScope::pod},
    {"Privileged Containers", "privileged", ControlScope::containers},
    {"Capabilities", "capabilities", ControlScope::containers},
    {"HostPath Volumes", "hostPathVolumes", ControlScope::pod},
    {"Host Ports", "hostPorts", ControlScope::containers},
    {"AppArmor", "appArmorProfile", ControlScope::pod},
    {"SELinux", "seLinuxOptions", ControlScope::both},
    {"/proc Mount Type", "procMount", ControlScope::containers},
    {"Seccomp", "seccompProfile", ControlScope::both},
    {"Sysctls", "sysctls", ControlScope::pod},
    {"Volume Types", "restrictedVolumes", ControlScope::pod, Level::restricted},
    {"Privilege Escalation", "allowPrivilegeEscalation", ControlScope::containers, Level::restricted},
    {"Running as Non-root", "runAsNonRoot", ControlScope::both, Level::restricted},
    {"Running as Non-root user", "runAsUser", ControlScope::both, Level::restricted},
});

// Kyverno applies a control in its first form even under a version from before it existed.
constexpr auto kLateControls = std::to_array<std::pair<std::string_view, KubeVersion>>({
    {"allowPrivilegeEscalation", {8}},
    {"seccompProfile_restricted", {19}},
    {"capabilities_restricted", {22}},
    {"runAsUser", {23}},
    {"hostProbesAndHostLifecycle", {34}},
});

const NamedControl& read_named_control(const Cursor& name) {
  std::vector<std::string_view> names(kNamedControls.size());
  std::ranges::transform(kNamedControls, names.begin(), &NamedControl::name);
  name.required_text();
  return *std::ranges::find(kNamedControls, std::string_view(name.choice(names)), &NamedControl::name);
}

// Empty for a control that no exclusion can name.
std::string_view control_name_of(const Violation& violation) {
  const std::string_view id = violation.control.substr(0, violation.control.find('_'));
  const auto* found = std::ranges::find(kNamedControls, id, &NamedControl::id);
  return found != kNamedControls.end() ? found->name : "";
}

// Makes the violations for unset fields match Kyverno's. The difference shows only once the others are excused.
void adjust_missing_fields(Violations& found, Level level, KubeVersion version, const Json& pod) {
  // A missing seccomp profile is not looked for beside a wrong one.
  const auto is_seccomp = [](const Violation& each) { return each.control == "seccompProfile_restricted"; };
  if (std::ranges::any_of(found, [&](const Violation& each) { return is_seccomp(each) && !each.value.is_null(); })) {
    std::erase_if(found, [&](const Violation& each) { return is_seccomp(each) && each.value.is_null(); });
  }
  // Each container that inherits `runAsNonRoot: false` counts as well as the pod.
  if (is_false(field(pod, "spec", "securityContext", "runAsNonRoot"))) {
    Json unset = pod;
    ensure_field(unset, "spec", "securityContext").erase("runAsNonRoot");
    const Violations inherited = check_pod(level, version, unset);
    std::ranges::copy_if(inherited, std::back_inserter(found),
                         [](const Violation& each) { return each.control == "runAsNonRoot" && each.value.is_null(); });
  }
  // In a security context that exists, the value for an exclusion to list is "nil".
  for (Violation& each : found) {
    if (each.control == "allowPrivilegeEscalation" && each.value.is_null()) {
      FieldPath context = each.path;
      context.pop();
      each.value = context.in(pod).is_object() ? "nil" : "";
    }
  }
}

// Unlike Kubernetes, Kyverno keeps the baseline controls that restricted ones replace: each needs its own exclusion.
Violations violations_for_kyverno(Level level, KubeVersion version, const Json& pod) {
  Violations found = check_pod(level, version, pod);
  const auto add_from = [&](const Violations& more, std::initializer_list<std::string_view> controls) {
    std::erase_if(found, [&](const Violation& each) { return one_of(each.control, controls); });
    std::ranges::copy_if(more, std::back_inserter(found),
                         [&](const Violation& each) { return one_of(each.control, controls); });
  };
  for (const auto& [control, since] : kLateControls) {
    if (version < since) {
      add_from(check_pod(level, since, pod), {control});
    }
  }
  if (level == Level::restricted) {
    add_from(check_pod(Level::baseline, version, pod),
             {"hostPathVolumes", "capabilities_baseline", "seccompProfile_baseline"});
  }
  adjust_missing_fields(found, level, version, pod);
  return found;
}

// The capabilities that a container adds are excused together or not at all, so their field is the list.
FieldPath excusable_path(const Violation& violation) {
  FieldPath path = violation.path;
  if (std::holds_alternative<std::size_t>(path.steps().back())) {
    path.pop();
  }
  return path;
}

// "spec.containers[*].ports[*].hostPort". Kyverno stars every run of digits, even in the name of an annotation.
std::string restricted_field_of(const Violation& violation) {
  const FieldPath path = excusable_path(violation);
  std::string text;
  for (const FieldPath::Step& step : path.steps()) {
    const std::string* key = std::get_if<std::string>(&step);
    if (key == nullptr || text == "metadata.annotations") {
      text += concat('[', key != nullptr ? *key : "*", ']');
    } else {
      text += concat(text.empty() ? "" : ".", *key);
    }
  }
  std::string starred;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at])) {
      starred += text[at];
    } else if (at == 0 || !is_digit(text[at - 1])) {
      starred += '*';
    }
  }
  return starred;
}

// What an exclusion's `values` must cover. A missing field and a type of volume have none, so any values do.
Strings offending_values(const Violation& violation) {
  const Json& value = violation.value;
  Strings values;
  if (violation.control == "hostPathVolumes") {
    values.push_back(text_at(value, "path"));
  } else if (value.is_array()) {
    std::ranges::transform(items_of(value), std::back_inserter(values), text_of);
  } else if (value.is_number() || value.is_boolean()) {
    values.push_back(to_json_text(value));
  } else if (!text_of(value).empty()) {
    values.push_back(text_of(value));
  }
  return values;
}

bool is_among_wildcards(const Json::array_t& patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const Json& each) { return matches_wildcard(text_of(each), text); });
}

bool exclusion_selects(const Json& exclusion, const Violation& violation) {
  const std::string& restricted_field = text_at(exclusion, "restrictedField");
  return text_at(exclusion, "controlName") == control_name_of(violation) &&
         (restricted_field.empty() || restricted_field == restricted_field_of(violation));
}

bool exclusion_covers(const Json& exclusion, const Violation& violation) {
  const Json::array_t& images = items_at(exclusion, "images");
  const Json::array_t& values = items_at(exclusion, "values");
  const auto is_listed = [&](const std::string& value) { return is_among_wildcards(values, value); };
  return exclusion_selects(exclusion, violation) &&
         (violation.image ? is_among_wildcards(images, *violation.image) : images.empty()) &&
         (values.empty() || std::ranges::all_of(offending_values(violation), is_listed));
}

void remove_covered(const Json& exclusion, Violations& violations) {
  std::set<std::pair<std::string_view, FieldPath>> standing;
  for (const Violation& violation : violations) {
    if (!exclusion_covers(exclusion, violation)) {
      standing.emplace(violation.control, excusable_path(violation));
    }
  }
  std::erase_if(violations, [&](const Violation& each) {
    return !standing.contains({each.control, excusable_path(each)});
  });
}

// For an exclusion without images Kyverno judges the pod with one blank container. What that one lacks is excused in
// the first real container that breaks the same field.
void remove_as_for_blank_container(const Json& exclusion, const Violations& of_blank, Violations& violations) {
  for (const Violation& blank : of_blank) {
    if (!blank.image || !exclusion_selects(exclusion, blank)) {
      continue;
    }
    const std::string restricted_field = restricted_field_of(blank);
    const auto first = std::ranges::find_if(violations, [&](const Violation& each) {
      return each.control == blank.control && restricted_field_of(each) == restricted_field;
    });
    if (first != violations.end()) {
      violations.erase(first);
    }
  }
}

Json with_blank_container(Json pod) {
  Json& spec = ensure_field(pod, "spec");
  spec.erase("initContainers");
  spec.erase("ephemeralContainers");
  ensure_field(spec, "containers") = Json::array({Json::object()});
  return pod;
}

}  // namespace

void check_pod_security_exclusions(const Cursor& exclusions) {
  for (const Cursor& exclusion : exclusions.items()) {
    exclusion.allow_only({"controlName", "images", "restrictedField", "values"});
    const NamedControl& control = read_named_control(exclusion["controlName"]);
    const bool has_images = !exclusion["images"].texts().empty();
    if (control.scope == ControlScope::containers && !has_images) {
      exclusion["images"].fail(concat("is required, since ", control.name, " is a control of containers"));
    }
    if (control.scope == ControlScope::pod && has_images) {
      exclusion["images"].fail(concat("must not be given, since ", control.name, " is a control of the whole pod"));
    }
    if (exclusion["restrictedField"].text().empty() != exclusion["values"].texts().empty()) {
      exclusion.fail("restrictedField and values must be given together");
    }
  }
}

void check_pod_security_rule(const Cursor& pod_security) {
  pod_security.allow_only({"level", "version", "exclude"});
  pod_security["level"].required_text();
  const std::string level = pod_security["level"].choice({"privileged", "baseline", "restricted"});
  const Cursor version = pod_security["version"];
  if (const std::string problem = podsecurity::version_problem(version.text("latest")); !problem.empty()) {
    version.fail(problem);
  }
  check_pod_security_exclusions(pod_security["exclude"]);
  for (const Cursor& exclusion : pod_security["exclude"].items()) {
    if (level == "baseline" && read_named_control(exclusion["controlName"]).level == Level::restricted) {
      exclusion["controlName"].fail("is not a control of the baseline level");
    }
  }
}

std::vector<Mismatch> pod_security_mismatches(const Json& pod_security, const Json::array_t& more_exclusions,
                                              const Json& object) {
  const std::optional<WorkloadKind> workload = workload_kind_of(object);
  if (!workload) {
    throw jmespath::EvaluationError(concat("podSecurity cannot judge a ", kind_of(object), ", which makes no pods"));
  }
  const Json& pod = workload->template_path.in(object);
  // Kyverno applies every control at any level but baseline, even at privileged.
  const Level level = text_at(pod_security, "level") == "baseline" ? Level::baseline : Level::restricted;
  const KubeVersion version = std::min(
      podsecurity::parse_pinned_version(text_at(pod_security, "version")).value_or(kNewestStandards), kNewestStandards);

  Violations violations = violations_for_kyverno(level, version, pod);
  for (const Json::array_t* exclusions : {&items_at(pod_security, "exclude"), &more_exclusions}) {
    for (const Json& exclusion : *exclusions) {
      remove_covered(exclusion, violations);
      if (!violations.empty() && items_at(exclusion, "images").empty()) {
        remove_as_for_blank_container(exclusion, violations_for_kyverno(level, version, with_blank_container(pod)),
                                      violations);
      }
    }
  }

  std::vector<Mismatch> mismatches;
  std::set<FieldPath> reported;
  for (const Violation& violation : violations) {
    if (reported.insert(violation.path).second) {
      const std::string_view name = control_name_of(violation);
      mismatches.push_back({workload->template_path / violation.path,
                            concat(violation.message, " (", name.empty() ? violation.control : name, ')')});
    }
  }
  return mismatches;
}

}  // namespace rendergate::kyverno
