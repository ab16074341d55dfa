#include "tests/support/gate.h"
#include "tests/support/yaml.h"

namespace rendergate {
namespace {

std::string merging_policy(const char* name, const char* spec) {
  return one_rule_policy(name, "Pod", concat("mutate: {patchStrategicMerge: {spec: {", spec, "}}}"));
}

std::string appending_policy() {
  return one_rule_policy("z", "Pod",
                         "mutate: {patchesJson6902: '[{op: add, path: /spec/tolerations/-, value: {key: k}}]'}");
}

}  // namespace

TEST_CASE("a mutation that drops what the author wrote warns") {
  CHECK(results_text(judge_yaml({.policies = merging_policy("a", "tolerations: [{key: k}]"),
                                 .manifests = web_deployment("tolerations: [{key: own}]")})) ==
        R"(warn a/r spec.template.spec.tolerations[0]: the rule drops {"key":"own"}, which the author wrote)");
}

TEST_CASE("two rules that write one field warn, and are not taken for the rule that repeats") {
  const std::string policies =
      merging_policy("b", "hostname: b") + merging_policy("a", "hostname: a") + appending_policy();
  CHECK(results_text(judge_yaml({.policies = policies, .manifests = web_deployment()})) ==
        "warn b/r spec.template.spec.hostname: the rule overwrites \"a\", which a/r wrote\n"
        "warn z/r: the rule is not idempotent: it would change its own output again");
}

TEST_CASE("with Kyverno in the cluster, a rule that repeats is judged but not written") {
  GateInput input{.policies = merging_policy("a", "hostname: a") + appending_policy() +
                              one_rule_policy("v", "Pod", "validate: {pattern: {spec: {^(tolerations): [{key: k}]}}}"),
                  .manifests = web_deployment("")};
  input.policies = replace_all(input.policies, "{name: v}",
                               "{name: v, annotations: {pod-policies.kyverno.io/autogen-controllers: none}}");
  input.settings.kyverno.in_cluster = true;
  const Judgement judgement = judge_yaml(input);
  CHECK(results_text(judgement) ==
        "warn z/r: the rule is not idempotent, so its change is judged but not written: Kyverno will make it");
  CHECK(judgement.documents.at(0).value == yaml(web_deployment("hostname: a")));
}

}  // namespace rendergate
