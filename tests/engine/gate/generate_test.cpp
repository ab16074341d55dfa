#include "tests/support/gate.h"
#include "tests/support/yaml.h"

namespace rendergate {
namespace {

constexpr const char* kTriggerNamespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: default}}\n";

std::string generating(std::string_view kind, std::string_view source) {
  return one_rule_policy("gen", "Namespace",
                         concat("generate: {apiVersion: v1, kind: ", kind,
                                ", name: made, namespace: '{{ request.object.metadata.name }}', ", source, '}'));
}

std::string emitted_names(const Judgement& judgement) {
  Strings names;
  for (const Document& document : judgement.documents) {
    names.push_back(ResourceId::of(document.value, namespace_of(document.value)).to_string());
  }
  return join(names, ", ");
}

}  // namespace

TEST_CASE("a generated object is a fact, and is emitted only on request") {
  GateInput input{
      generating("LimitRange", "data: {spec: {limits: [{type: Container, default: {cpu: 1}}]}}") +
          one_rule_policy("cpu", "Pod", "validate: {pattern: {spec: {containers: [{resources: {limits: {cpu: 1}}}]}}}"),
      "", web_deployment() + kTriggerNamespace};
  const Judgement shown = judge_yaml(input);
  CHECK(results_text(shown).empty());
  REQUIRE(shown.generations.size() == 1);
  CHECK(shown.generations[0].resource.to_string() == "LimitRange default/made");
  CHECK(emitted_names(shown) == "Deployment web, Namespace default");

  input.settings.kyverno.emit_generated = true;
  CHECK(emitted_names(judge_yaml(input)) == "Deployment web, Namespace default, LimitRange default/made");
}

TEST_CASE("an emitted object is judged, and is not generated again") {
  GateInput input{
      generating("ConfigMap", "data: {data: {a: b}}") + one_rule_policy("never", "ConfigMap", "validate: {deny: {}}"),
      "",
      kTriggerNamespace,
      {.kyverno = {.emit_generated = true}}};
  CHECK(results_text(judge_yaml(input)) == "fail! never/r: the rule denies whatever it matches");
  input.manifests += "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: made}}";
  CHECK(emitted_names(judge_yaml(input)) == "Namespace default, ConfigMap made");
}

TEST_CASE("a Secret is never cloned into the output, and a missing source blocks emitting") {
  const std::string clone = "clone: {namespace: ops, name: source}";
  const Settings emit{.diff = true, .kyverno = {.emit_generated = true}};
  const Judgement secret =
      judge_yaml({generating("Secret", clone),
                  "{apiVersion: v1, kind: Secret, metadata: {name: source, namespace: ops}, data: {k: aHVudGVyMg==}}",
                  kTriggerNamespace, emit});
  CHECK(emitted_names(secret) == "Namespace default");
  CHECK(results_text(secret) ==
        "warn gen/r: Secret default/made is not emitted: Secrets are never cloned into the output");
  CHECK(has_substring(secret.generations.at(0).text, "+  k: (hidden)"));

  CHECK_FALSE(judge_yaml({generating("ConfigMap", clone), "", kTriggerNamespace}).denied());
  CHECK(judge_yaml({generating("ConfigMap", clone), "", kTriggerNamespace, emit}).denied());
}

TEST_CASE("a change to an existing target is shown, not written") {
  const Judgement judgement =
      judge_yaml({one_rule_policy("touch", "Namespace",
                                  "mutate: {targets: [{apiVersion: v1, kind: ConfigMap, namespace: 'op*'}], "
                                  "patchStrategicMerge: {data: {was: '{{ target.data.a }}'}}}"),
                  "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: ops}, data: {a: b}}",
                  kTriggerNamespace,
                  {.diff = true}});
  CHECK(emitted_names(judgement) == "Namespace default");
  CHECK(has_substring(judgement.generations.at(0).text, "+  was: b"));
}

}  // namespace rendergate
