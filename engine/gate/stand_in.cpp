#include "engine/gate/stand_in.h"

namespace rendergate {
namespace {

Json kinds_of_match(const Json& match) {
  Json::array_t kinds = items_at(match, "resources", "kinds");
  for (const char* key : {"any", "all"}) {
    for (const Json& filter : items_at(match, key)) {
      std::ranges::copy(items_at(filter, "resources", "kinds"), std::back_inserter(kinds));
    }
  }
  return {{"resources", {{"kinds", kinds}}}};
}

Json classic_rule_stand_in(const Json& rule, Fidelity fidelity, const kyverno::Settings& settings) {
  Json stand_in = only_fields(rule, {"name", "match", "exclude"});
  if (fidelity == Fidelity::with_conditions) {
    set_fields(stand_in, only_fields(rule, {"context", "preconditions"}));
  } else if (fidelity == Fidelity::kinds_only) {
    stand_in["match"] = kinds_of_match(field(rule, "match"));
    stand_in.erase("exclude");
  }
  Json& validate = stand_in["validate"] =
      only_fields(field(rule, "validate"), {"failureAction", "failureActionOverrides"});
  validate["deny"] = Json::object();
  validate["allowExistingViolations"] = false;
  const auto enforces = [](const Json& each) { return text_at(each, "failureAction") == "Enforce"; };
  if (rule.contains("generate") || !field(rule, "mutate", "targets").empty()) {
    validate["failureAction"] = settings.emit_generated ? "Enforce" : "Audit";
  } else if (rule.contains("mutate") || std::ranges::any_of(items_at(rule, "verifyImages"), enforces)) {
    validate["failureAction"] = "Enforce";
  }
  return stand_in;
}

Json classic_spec_stand_in(const Json& spec, Fidelity fidelity, const kyverno::Settings& settings) {
  Json stand_in = only_fields(spec, {"admission", "validationFailureAction", "validationFailureActionOverrides"});
  for (const Json& rule : items_at(spec, "rules")) {
    stand_in["rules"].push_back(classic_rule_stand_in(rule, fidelity, settings));
  }
  return stand_in;
}

Json resources_of_match(const Json& match) {
  Json rules = Json::array();
  for (const Json& rule : items_at(match, "resourceRules")) {
    rules.push_back(only_fields(rule, {"apiGroups", "apiVersions", "resources", "operations"}));
  }
  return {{"resourceRules", rules}};
}

// For Kyverno's CEL policies, Kubernetes' admission policies and their bindings.
Json cel_spec_stand_in(const Json& spec, std::string_view kind, Fidelity fidelity) {
  Json stand_in = only_fields(spec, {"policyName", "validationActions"});
  for (const char* key : {"matchConstraints", "matchResources", "targetMatchConstraints"}) {
    if (const Json* match = find_field(spec, key)) {
      stand_in[key] = fidelity == Fidelity::kinds_only ? resources_of_match(*match) : *match;
    }
  }
  if (fidelity == Fidelity::with_conditions) {
    set_fields(stand_in, only_fields(spec, {"matchConditions", "variables"}));
  }
  for (const char* key : {"admission", "mutateExisting", "generateExisting"}) {
    if (const Json* given = find_field(field(spec, "evaluation"), key)) {
      stand_in["evaluation"][key] = only_fields(*given, {"enabled"});
    }
  }
  if (kind.ends_with("Binding")) {
    return stand_in;
  }
  // A mutation or a generation can refuse only by an error.
  const Json failing = {{"expression", "1 / 0"}};
  if (has_substring(kind, "Mutating")) {
    stand_in["mutations"].push_back({{"jsonPatch", failing}});
  } else {
    stand_in[has_substring(kind, "Generating") ? "generate" : "validations"].push_back(failing);
  }
  return stand_in;
}

class StandIn final : public Policy {
 public:
  StandIn(PolicyPtr refusing, std::string message, Severity gravest)
      : refusing_(std::move(refusing)), message_(std::move(message)), gravest_(gravest) {}

  bool mutates(std::string_view kind) const override { return refusing_->mutates(kind); }
  bool validates(std::string_view kind) const override { return refusing_->validates(kind); }
  bool generates(std::string_view kind) const override { return refusing_->generates(kind); }
  bool mutates_pods_in(std::string_view name) const override { return refusing_->mutates_pods_in(name); }

  void mutate(const Request& request, Outcomes& out) const override { run(&Policy::mutate, request, out); }
  void validate(const Request& request, Outcomes& out) const override { run(&Policy::validate, request, out); }
  void generate(const Request& request, Outcomes& out) const override { run(&Policy::generate, request, out); }

 private:
  void run(void (Policy::*stage)(const Request&, Outcomes&) const, const Request& request, Outcomes& outcomes) const {
    const std::size_t first = outcomes.size();
    (*refusing_.*stage)(request, outcomes);
    for (std::size_t i = first; i < outcomes.size(); ++i) {
      Finding& finding = outcomes[i].finding;
      if (finding.status == Status::fail || finding.status == Status::error) {
        finding.status = Status::unevaluated;
        finding.severity = std::min(finding.severity, gravest_);
        finding.message = message_;
        finding.context.clear();
        finding.hint = "update rendergate, or give it a copy of the policy that it can read with --policies";
      }
    }
  }

  PolicyPtr refusing_;
  std::string message_;
  Severity gravest_;
};

}  // namespace

Document stand_in_for(const Document& document, Fidelity fidelity, const kyverno::Settings& settings) {
  const GroupKind kind = group_kind_of(document.value);
  if (one_of(kind.kind, {"PolicyException", "NodeGroup"})) {
    return document;
  }
  const Json& spec = field(document.value, "spec");
  Document stand_in{only_fields(document.value, {"apiVersion", "kind", "metadata"}), document.source};
  stand_in.value["spec"] = kind.group == "kyverno.io" ? classic_spec_stand_in(spec, fidelity, settings)
                                                      : cel_spec_stand_in(spec, kind.kind, fidelity);
  return stand_in;
}

PolicyPtr as_unevaluated(PolicyPtr stand_in, std::string_view problem, bool runs_in_cluster) {
  return std::make_shared<const StandIn>(std::move(stand_in),
                                         concat("the gate cannot read this policy: ", split(problem, "\n").front()),
                                         runs_in_cluster ? Severity::warning : Severity::denial);
}

}  // namespace rendergate
