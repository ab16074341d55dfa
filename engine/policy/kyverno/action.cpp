#include "engine/policy/kyverno/action.h"

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "engine/kube/api_types.h"
#include "engine/kube/secret.h"
#include "engine/patch/json_patch.h"
#include "engine/patch/strategic_merge.h"
#include "engine/policy/kyverno/merge_anchors.h"

namespace rendergate::kyverno {
namespace {

// The first part of the rule that the gate cannot evaluate, or nothing.
std::string unsupported_part(const Json& rule) {
  for (const std::string_view part : {"verifyImages", "generate", "preconditions", "celPreconditions", "validate.deny",
                                      "validate.foreach", "validate.podSecurity", "validate.cel", "validate.manifests",
                                      "validate.assert", "mutate.foreach", "mutate.targets"}) {
    if (!FieldPath::from_dotted(part).in(rule).is_null()) {
      return std::string(part);
    }
  }
  const std::string body = to_json_text(field(rule, "mutate")) + to_json_text(field(rule, "validate", "pattern")) +
                           to_json_text(field(rule, "validate", "anyPattern"));
  return has_substring(body, "{{") || has_substring(body, "$(") ? "variables" : "";
}

Verdict match_any_pattern(const std::vector<Pattern>& patterns, const Json& object) {
  Verdict verdict{.status = Status::skip};
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    PatternResult result = patterns[i].match(object, is_secret(object));
    if (result.status == Status::pass) {
      return {};
    }
    for (Mismatch& mismatch : result.mismatches) {
      verdict.status = Status::fail;
      verdict.mismatches.push_back({mismatch.path, concat(mismatch.message, " (alternative ", i + 1, ')')});
    }
  }
  verdict.reason = verdict.status == Status::skip ? "the conditions in the patterns do not hold" : "";
  return verdict;
}

Action compile_validation(const Cursor& validate) {
  if (validate["pattern"].present()) {
    return [pattern = Pattern(validate["pattern"].json())](const Request& request) {
      PatternResult result = pattern.match(*request.object, is_secret(*request.object));
      return Verdict{.status = result.status,
                     .reason = result.status == Status::skip ? "a condition in the pattern does not hold" : "",
                     .mismatches = std::move(result.mismatches)};
    };
  }
  std::vector<Pattern> patterns;
  for (const Cursor& pattern : validate["anyPattern"].items()) {
    patterns.emplace_back(pattern.json());
  }
  if (patterns.empty()) {
    validate.fail("needs one of pattern, anyPattern, deny, foreach, podSecurity and cel");
  }
  return [patterns](const Request& request) { return match_any_pattern(patterns, *request.object); };
}

template <typename Patch>
Action patching(Patch patch) {
  return [patch](const Request& request) -> Verdict {
    try {
      std::optional<Json> patched = patch(*request.object);
      if (!patched || *patched == *request.object) {
        return {Status::skip, patched ? "the patch changes nothing" : "a condition in the patch does not hold"};
      }
      return {.patched = std::move(patched)};
    } catch (const PatchError& error) {
      return {Status::error, concat("the patch cannot be applied: ", error.what())};
    }
  };
}

Action compile_mutation(const Cursor& mutate) {
  if (const Cursor merge = mutate["patchStrategicMerge"]; merge.present()) {
    return patching([patch = merge.json()](const Json& object) -> std::optional<Json> {
      const auto plain = resolve_merge_anchors(patch, object);
      return plain ? std::optional(strategic_merge(object, *plain, api_type(group_kind_of(object)))) : std::nullopt;
    });
  }
  const Cursor text = mutate["patchesJson6902"];
  if (!text.present()) {
    mutate.fail("needs one of patchStrategicMerge, patchesJson6902 and foreach");
  }
  Json operations;
  try {
    operations = read_value(text.text(), "line");
    check_json_patch(operations);
  } catch (const std::runtime_error& error) {
    text.fail(error.what());
  }
  return patching([operations](const Json& object) {
    return std::optional(apply_json_patch(object, operations, PatchDialect::kyverno));
  });
}

}  // namespace

Action compile_action(const Cursor& rule) {
  if (const std::string part = unsupported_part(rule.json()); !part.empty()) {
    return [part](const Request&) {
      return Verdict{Status::unevaluated, concat("the gate cannot evaluate ", part),
                     "set kyverno.inCluster if Kyverno runs this rule in the cluster, or leave the rule out"};
    };
  }
  return rule["mutate"].present() ? compile_mutation(rule["mutate"]) : compile_validation(rule["validate"]);
}

}  // namespace rendergate::kyverno
