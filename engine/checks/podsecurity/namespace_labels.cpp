#include "engine/checks/podsecurity/namespace_labels.h"

#include "engine/checks/podsecurity/profile.h"
#include "engine/kube/object/resource.h"

namespace rendergate::podsecurity {
namespace {

// The label that `key` is, or was most likely meant to be.
std::optional<std::string> intended_label(std::string_view key) {
  const std::vector<std::string_view> names = {"enforce",      "enforce-version", "warn",
                                               "warn-version", "audit",           "audit-version"};
  if (key.starts_with(kLabelPrefix) && contains(names, key.substr(kLabelPrefix.size()))) {
    return std::string(key);
  }
  const std::string lower = ascii_lower(key);
  const std::size_t name_start = lower.find_last_of(has_substring(lower, "/") ? '/' : '.') + 1;
  const std::string_view prefix = std::string_view(lower).substr(0, name_start);
  const bool ours =
      prefix.starts_with("pod-security") || prefix.starts_with("podsecurity") || closest_word(prefix, {kLabelPrefix});
  if (!ours) {
    return std::nullopt;
  }
  const auto name = closest_word(lower.substr(name_start), names);
  return name ? std::optional(concat(kLabelPrefix, *name)) : std::nullopt;
}

Outcome label_outcome(Status status, std::string rule, FieldPath path, std::string message, std::string hint) {
  return {.finding = {.status = status,
                      .severity = enforced(status),
                      .check = Check::pod_security,
                      .policy = "namespace-labels",
                      .rule = std::move(rule),
                      .message = std::move(message),
                      .context = status == Status::fail ? "Pod Security would refuse this namespace" : "",
                      .hint = std::move(hint)},
          .path = std::move(path)};
}

void check_label(const std::string& key, const Json& value, Exemption exemption, Outcomes& outcomes) {
  const std::optional<std::string> intended = intended_label(key);
  if (!intended && !key.starts_with(kLabelPrefix)) {
    return;
  }
  const FieldPath path{"metadata", "labels", key};
  if (intended != key) {
    outcomes.push_back(label_outcome(
        Status::warn, "unknownLabel", path,
        concat("Pod Security does not know the label ", key, ", so it has no effect"),
        intended ? "rename it to " + *intended : "use enforce, warn or audit, or one of them with -version"));
    return;
  }
  const bool is_version = key.ends_with("-version");
  if (std::string problem = is_version ? version_problem(value) : level_problem(value); !problem.empty()) {
    outcomes.push_back(label_outcome(Status::fail, "invalidLabel", path, std::move(problem),
                                     concat("correct or remove the label ", key)));
  } else if (exemption == Exemption::exempt && !is_version && parse_level(text_of(value)) != Level::privileged) {
    outcomes.push_back(label_outcome(Status::warn, "exemptNamespace", path,
                                     "the cluster exempts this namespace from Pod Security, so the label has no effect",
                                     "remove the label or the exemption"));
  }
}

}  // namespace

void check_namespace_labels(const Json& namespace_object, Exemption exemption, Outcomes& outcomes) {
  const Json& labels = labels_of(namespace_object);
  for (const auto& [key, value] : members_of(labels)) {
    check_label(key, value, exemption, outcomes);
  }
  for (const auto& [key, value] : members_of(annotations_of(namespace_object))) {
    // An annotation that only repeats the label does no harm.
    if (const auto intended = intended_label(key); intended && field(labels, *intended) != value) {
      outcomes.push_back(
          label_outcome(Status::warn, "labelAsAnnotation", {"metadata", "annotations", key},
                        concat("Pod Security reads labels only, so the annotation ", key, " has no effect"),
                        concat("write it as the label ", *intended)));
    }
  }
}

}  // namespace rendergate::podsecurity
