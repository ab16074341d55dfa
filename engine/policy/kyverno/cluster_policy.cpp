#include "engine/policy/kyverno/cluster_policy.h"

#include "engine/base/wildcard.h"
#include "engine/policy/kyverno/action.h"
#include "engine/policy/kyverno/enforcement.h"
#include "engine/policy/kyverno/matcher.h"
#include "engine/policy/kyverno/policy_types.h"

namespace rendergate::kyverno {
namespace {

enum class Stage { mutate, validate, background };

Stage stage_of(const Cursor& rule) {
  const auto has = [&](std::string_view key) { return !rule[key].json().empty(); };
  if (std::ranges::count_if(std::array{"validate", "mutate", "generate", "verifyImages"}, has) != 1) {
    rule.fail("needs exactly one of validate, mutate, generate and verifyImages");
  }
  if (has("generate") || rule["mutate"]["targets"].present()) {
    return Stage::background;
  }
  return has("mutate") ? Stage::mutate : Stage::validate;
}

struct Rule {
  Rule(const Cursor& spec, const Cursor& rule)
      : name(rule["name"].required_text()),
        message(trim(rule["validate"]["message"].text())),
        stage(stage_of(rule)),
        matcher(rule),
        enforcement(spec, rule),
        action(compile_action(rule)) {
    if (matcher.included().filters().empty()) {
      rule["match"].fail("is required");
    }
  }

  std::string name;
  std::string message;
  Stage stage;
  Matcher matcher;
  Enforcement enforcement;
  Action action;
};

class ClusterPolicy : public Policy {
 public:
  ClusterPolicy(const Cursor& root, std::shared_ptr<const Installation> installation)
      : installation_(std::move(installation)), name_(root["metadata"]["name"].required_text()) {
    const Cursor spec = root["spec"];
    if (root["kind"].text() == "Policy") {
      namespace_name_ = root["metadata"]["namespace"].required_text();
      name_ = concat(namespace_name_, '/', name_);
    }
    at_admission_ = spec["admission"].flag(true);
    stops_at_first_ = spec["applyRules"].text() == "One";
    ignores_errors_ = spec["webhookConfiguration"]["failurePolicy"].text(spec["failurePolicy"].text()) == "Ignore";
    std::set<std::string> names;
    for (const Cursor& rule : spec["rules"].items()) {
      if (!names.insert(rules_.emplace_back(spec, rule).name).second) {
        rule["name"].fail("another rule has this name");
      }
      if (!spec["webhookConfiguration"]["matchConditions"].items().empty()) {
        rules_.back().action = [](const Request&) {
          return Verdict{Status::unevaluated, "the gate cannot evaluate webhookConfiguration.matchConditions"};
        };
      }
    }
    if (rules_.empty()) {
      spec["rules"].fail("is required");
    }
  }

  bool mutates(std::string_view kind) const override { return at_admission_ && has_rule(true, kind); }
  bool validates(std::string_view kind) const override { return has_rule(false, kind); }
  void mutate(const Request& request, Outcomes& outcomes) const override { run(true, request, outcomes); }
  void validate(const Request& request, Outcomes& outcomes) const override { run(false, request, outcomes); }

  // A rule that names what Kyverno never sees does nothing there.
  void warn_of_hidden_targets(Outcomes& warnings) const {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      const auto warn = [&](std::string_view what, std::string_view name, const std::string* filter) {
        if (filter != nullptr) {
          Finding finding = finding_for(rules_[i], Status::warn);
          finding.message =
              concat("the rule names ", what, ' ', name, ", which the resource filter ", *filter, " hides");
          finding.hint = "set kyverno.resourceFilters to the cluster's own, if they differ";
          warnings.push_back({std::move(finding), FieldPath{"spec", "rules"} / i});
        }
      };
      for (const ResourceFilter& filter : rules_[i].matcher.included().filters()) {
        for (const KindSelector& kind : filter.kinds) {
          warn("the kind", kind.kind, installation_->filters.hiding_kind(kind.kind));
        }
        for (const std::string& name : filter.namespaces) {
          warn("the namespace", name, installation_->filters.hiding_namespace(name));
        }
      }
    }
  }

 private:
  bool has_rule(bool mutating, std::string_view kind) const {
    return std::ranges::any_of(rules_, [&](const Rule& rule) {
      return (rule.stage == Stage::mutate) == mutating && rule.matcher.may_match(kind);
    });
  }

  Finding finding_for(const Rule& rule, Status status) const {
    return {status, false, rule.stage == Stage::mutate ? Check::mutation : Check::policy, name_, rule.name};
  }

  MatchResult match(const Rule& rule, const Request& request) const {
    if (!namespace_name_.empty() && namespace_name_ != request.namespace_name) {
      return {.why = request.explain ? "not matched: the Policy is for namespace " + namespace_name_ : ""};
    }
    MatchResult result = rule.matcher.match(request);
    if (result.matched || result.guessed_namespace) {
      if (const std::string* filter = installation_->filters.hiding(request)) {
        return {.why = "excluded: Kyverno never sees it, by the resource filter " + *filter};
      }
    }
    return result;
  }

  void run(bool mutating, Request request, Outcomes& outcomes) const {
    for (const Rule& rule : rules_) {
      if ((rule.stage == Stage::mutate) != mutating || !rule.matcher.may_match(kind_of(*request.object)) ||
          (request.withheld_rules != nullptr && request.withheld_rules->contains({name_, rule.name}))) {
        continue;
      }
      MatchResult matched = match(rule, request);
      Status status = Status::unmatched;
      if (matched.matched) {
        Verdict verdict = rule.action(request);
        status = verdict.status;
        report(rule, request, std::move(verdict), matched, outcomes);
        request.object = outcomes.back().patched ? outcomes.back().patched.get() : request.object;
      } else if (request.explain) {
        outcomes.push_back({finding_for(rule, status)});
        outcomes.back().finding.message = matched.why;
      }
      if (matched.guessed_namespace) {
        outcomes.push_back(unknown_namespace_warning(finding_for(rule, status), request));
      }
      if (stops_at_first_ && (status == Status::pass || status == Status::fail)) {
        return;
      }
    }
  }

  void report(const Rule& rule, const Request& request, Verdict verdict, MatchResult& matched, Outcomes& out) const {
    Outcome outcome{finding_for(rule, verdict.status)};
    Finding& finding = outcome.finding;
    finding.message = verdict.reason.empty() ? matched.why : verdict.reason;
    finding.hint = verdict.hint;
    if (verdict.patched) {
      outcome.patched = std::make_shared<const Json>(std::move(*verdict.patched));
    }
    if (verdict.status != Status::pass && verdict.status != Status::skip) {
      const bool binding =
          rule.stage == Stage::mutate ||
          (rule.stage == Stage::validate && rule.enforcement.enforces(request, matched.guessed_namespace));
      outcome.is_warning = binding && verdict.status == Status::unevaluated && installation_->in_cluster;
      finding.blocking = binding && !outcome.is_warning && !(verdict.status == Status::error && ignores_errors_);
      finding.context = rule.message;
    }
    for (Mismatch& mismatch : verdict.mismatches) {
      out.push_back({finding, std::move(mismatch.path)});
      out.back().finding.message = std::move(mismatch.message);
    }
    if (verdict.mismatches.empty()) {
      out.push_back(std::move(outcome));
    }
  }

  std::shared_ptr<const Installation> installation_;
  std::string name_;
  std::string namespace_name_;
  bool at_admission_ = true;
  bool stops_at_first_ = false;
  bool ignores_errors_ = false;
  std::vector<Rule> rules_;
};

}  // namespace

PolicyPtr compile_policy(const Document& document, std::shared_ptr<const Installation> installation,
                         Outcomes& warnings) {
  require_shape(document, policy_type("ClusterPolicy"));
  const auto policy = std::make_shared<const ClusterPolicy>(Cursor(document), std::move(installation));
  policy->warn_of_hidden_targets(warnings);
  return policy;
}

}  // namespace rendergate::kyverno
