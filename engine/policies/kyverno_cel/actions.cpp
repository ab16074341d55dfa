#include "engine/policies/kyverno_cel/actions.h"

#include "engine/policies/kubernetes/match_resources.h"
#include "engine/policies/kubernetes/mutations.h"
#include "engine/policies/kyverno_cel/generation_template.h"

namespace rendergate::kyverno_cel {
namespace {

std::vector<Cursor> required_items(const Cursor& list) {
  std::vector<Cursor> items = list.items();
  if (items.empty()) {
    list.fail("is required");
  }
  return items;
}

// A policy's `auditAnnotations`. They are only for Kyverno's reports, but an error in one is the policy's.
class AuditAnnotations {
 public:
  explicit AuditAnnotations(const Cursor& spec) {
    for (const Cursor& entry : spec["auditAnnotations"].items()) {
      values_.push_back(admission::read_expression(entry["valueExpression"], policy_declarations()));
    }
  }

  bool empty() const { return values_.empty(); }

  void evaluate(Evaluation& evaluation) const {
    for (const cel::Program& value : values_) {
      evaluation.activation().evaluate(value);
    }
  }

 private:
  std::vector<cel::Program> values_;
};

// All that a MutatingPolicy does to one object.
class Mutations {
 public:
  explicit Mutations(const Cursor& spec)
      : steps_(admission::read_mutations(spec["mutations"], policy_declarations())),
        atomic_fields_(spec["evaluation"]["useServerSideApply"].flag() ? AtomicFields::replaced
                                                                       : AtomicFields::refused),
        annotations_(spec) {}

  Json applied_to(const Request& request, Evaluation& evaluation) const {
    Json object = *request.object;
    for (const admission::Mutation& mutation : steps_) {
      Json changed;
      evaluation.visit(request.with_object(object),
                       [&](Evaluation& step) { changed = mutation.apply(step.activation(), atomic_fields_); });
      object = std::move(changed);
    }
    if (!annotations_.empty()) {
      evaluation.visit(request.with_object(object), [&](Evaluation& after) { annotations_.evaluate(after); });
    }
    return object;
  }

 private:
  std::vector<admission::Mutation> steps_;
  AtomicFields atomic_fields_;
  AuditAnnotations annotations_;
};

// One entry of `generate`, which adds to the effects of an evaluation.
using Generator = std::function<void(Evaluation&)>;

Generator compile_generator(const Cursor& entry) {
  if (!entry["template"].present()) {
    return [program = admission::read_expression(entry["expression"], policy_declarations())](Evaluation& evaluation) {
      evaluation.activation().evaluate(program);
    };
  }
  if (!entry["expression"].text().empty()) {
    entry.fail("needs either expression or template, but has both");
  }
  return [objects = GenerationTemplate(entry["template"])](Evaluation& evaluation) { objects.generate(evaluation); };
}

RuleVerdict without_effect(const Evaluation& evaluation, std::string why) {
  return RuleVerdict::because(evaluation.request().quirks.passes_without_effect ? Status::pass : Status::skip,
                              std::move(why));
}

// Reads `match` for objects that already exist. No operation is under way on them, so its `operations` do not count.
admission::MatchResources match_existing(const Cursor& match) {
  // Reading the original first makes an error name its place in the file, which the copy does not have.
  const admission::MatchResources checked(match);
  Document copy{match.json()};
  for (const char* key : {"resourceRules", "excludeResourceRules"}) {
    change_each_child(ensure_field(copy.value, key),
                      [](Json& rule) { ensure_field(rule, "operations") = Json::array({"*"}); });
  }
  return admission::MatchResources(Cursor(copy));
}

// `targetMatchConstraints`: the existing objects that a policy changes.
class ExistingTargets {
 public:
  explicit ExistingTargets(const Cursor& constraints) : match_(match_existing(constraints)) {
    if (!constraints["expression"].text().empty()) {
      expression_ = admission::read_expression(constraints["expression"], policy_declarations());
    }
    for (const Cursor& rule : constraints["resourceRules"].items()) {
      for (const std::string& group : rule["apiGroups"].texts()) {
        for (const std::string& plural : rule["resources"].texts()) {
          resources_.emplace(group, plural);
        }
      }
    }
  }

  std::vector<Json> candidates(Evaluation& trigger) const {
    if (expression_) {
      const Json found = trigger.activation().evaluate_to_json(*expression_);
      return found.contains("items") ? items_at(found, "items") : std::vector<Json>(1, found);
    }
    const Cluster& cluster = *trigger.request().cluster;
    std::vector<Json> objects;
    for (const auto& [group, plural] : resources_) {
      const std::string kind = cluster.kind_with_plural(group, plural);
      for (const Json* object : cluster.list({group, kind})) {
        objects.push_back(*object);
      }
    }
    return objects;
  }

  bool matches(const Request& target) const { return !kind_of(*target.object).empty() && match_.match(target).matched; }

 private:
  admission::MatchResources match_;
  std::optional<cel::Program> expression_;
  std::set<std::pair<std::string, std::string>> resources_;
};

}  // namespace

Action compile_validation(const Cursor& spec) {
  return [validations = admission::Validations(spec["validations"], policy_declarations()),
          annotations = AuditAnnotations(spec)](Evaluation& evaluation) {
    RuleVerdict verdict;
    // Kyverno stops at the first that does not hold, so a later one may rely on it. The gate lists the other failures.
    const bool lists_failures = !evaluation.request().quirks.reports_first_failure_only;
    for (RuleVerdict::Reason& reason : validations.check(evaluation.activation())) {
      if (verdict.reasons.empty() || (reason.status == Status::fail && lists_failures)) {
        verdict.status = Status::fail;
        verdict.reasons.push_back(std::move(reason));
      }
    }
    if (verdict.reasons.empty()) {
      annotations.evaluate(evaluation);
    }
    return verdict;
  };
}

Action compile_image_validation(const Cursor& /*spec*/) {
  return [](Evaluation& /*evaluation*/) {
    return RuleVerdict::because(Status::unevaluated,
                                "the gate cannot evaluate an ImageValidatingPolicy, which needs an image registry",
                                kyverno::kLeaveToKyverno);
  };
}

Action compile_mutation(const Cursor& spec) {
  required_items(spec["mutations"]);
  return [mutations = Mutations(spec)](Evaluation& evaluation) {
    Json after = mutations.applied_to(evaluation.request(), evaluation);
    if (after != *evaluation.request().object) {
      return RuleVerdict{.patched = std::make_optional(std::move(after))};
    }
    return without_effect(evaluation, "the mutations change nothing");
  };
}

Action compile_target_mutation(const Cursor& spec) {
  return [targets = ExistingTargets(spec["targetMatchConstraints"]),
          conditions = admission::read_named_expressions(spec["targetMatchConditions"], policy_declarations()),
          mutations = Mutations(spec)](Evaluation& trigger) {
    RuleVerdict verdict;
    for (const Json& target : targets.candidates(trigger)) {
      Request request = trigger.request().with_object(target);
      request.namespace_name = namespace_of(target);
      bool selected = targets.matches(request);
      if (selected && !conditions.empty()) {
        trigger.visit(request,
                      [&](Evaluation& seen) { selected = seen.activation().first_unmet(conditions) == nullptr; });
      }
      if (!selected) {
        continue;
      }
      Json after = mutations.applied_to(request, trigger);
      const Status status = after == target ? Status::skip : Status::pass;
      verdict.side_effects.push_back({SideEffect::Kind::target, std::move(after), target, status});
    }
    if (std::ranges::find(verdict.side_effects, Status::pass, &SideEffect::status) == verdict.side_effects.end()) {
      verdict.status = Status::skip;
      verdict.reasons.push_back({"the mutations change no known target"});
    }
    return verdict;
  };
}

Action compile_generation(const Cursor& spec) {
  std::vector<Generator> generators;
  std::ranges::transform(required_items(spec["generate"]), std::back_inserter(generators), compile_generator);
  return [generators = std::move(generators), annotations = AuditAnnotations(spec)](Evaluation& evaluation) {
    for (const Generator& generator : generators) {
      generator(evaluation);
    }
    annotations.evaluate(evaluation);
    if (evaluation.effects().generated.empty()) {
      return without_effect(evaluation, "there is nothing to generate");
    }
    return RuleVerdict{.side_effects = std::move(evaluation.effects().generated)};
  };
}

Action compile_deletion(const Cursor& spec) {
  return [match = match_existing(spec["matchConstraints"]),
          conditions =
              admission::read_named_expressions(spec["conditions"], policy_declarations())](Evaluation& evaluation) {
    const bool is_payload = kind_of(*evaluation.request().object).empty();
    if (!is_payload && !match.match(evaluation.request()).matched) {
      return RuleVerdict::because(Status::fail, "it would be kept: the matchConstraints do not match");
    }
    // A Namespace is its own namespaceObject.
    if (const Json& object = *evaluation.request().object; kind_of(object) == "Namespace") {
      const Json* known = evaluation.request().cluster->find_namespace(name_of(object));
      evaluation.activation().define("namespaceObject", cel::Value::borrow(known != nullptr ? *known : object));
    }
    if (const admission::NamedExpression* unmet = evaluation.activation().first_unmet(conditions)) {
      return RuleVerdict::because(Status::fail, concat("it would be kept: the condition ", unmet->name, " is false"));
    }
    return RuleVerdict::because(Status::pass, "it would be deleted");
  };
}

}  // namespace rendergate::kyverno_cel
