#include "engine/gate/losses.h"
#include "engine/gate/stages.h"
#include "engine/kube/api/api_types.h"
#include "engine/kube/object/secret.h"
#include "engine/patch/diff.h"

namespace rendergate {
namespace {

std::string rule_text(const RuleName& rule) { return concat(rule.first, '/', rule.second); }

void warn_of_losses(Subject& subject, const MutationPass& pass) {
  std::vector<const Json*> versions = {&pass.start};
  for (const MutationPass::Step& step : pass.steps) {
    const Json& before = *versions.back();
    versions.push_back(&step.object);
    for (const Loss& loss : find_losses(versions, api_type(group_kind_of(before)))) {
      const std::string what = is_secret(before) || subject.hides_changes() ? "a value" : brief(*loss.value);
      if (loss.written_in > 0) {
        subject.report(mutation_outcome(Status::warn, step.rule, loss.path,
                                        concat("the rule ", loss.overwritten ? "overwrites " : "drops ", what,
                                               ", which ", rule_text(pass.steps[loss.written_in - 1].rule), " wrote"),
                                        "let only one rule write this field"),
                       before);
      } else if (!loss.overwritten) {
        subject.report(mutation_outcome(Status::warn, step.rule, loss.path,
                                        concat("the rule drops ", what, ", which the author wrote"),
                                        "to add to a list that has no merge key, use a NodeGroup or a JSON patch"),
                       before);
      }
    }
  }
}

// The pods of a StatefulSet have names and labels that a rule can match, so there even a fixed patch can differ.
bool may_differ_per_pod(const Subject& subject, const MutationPass& pass) {
  const std::optional<WorkloadKind>& kind = subject.workload();
  return kind && !kind->is_bare_pod() &&
         (pass.computed_from_pod || (kind->controller == Controller::stateful_set &&
                                     integer_of(field(pass.result(), "spec", "replicas"), 1) > 1));
}

// A second pod of the same workload must get the same changes, since both come from one template.
void refuse_changes_per_pod(Subject& subject, const Run& run, const MutationPass& pass) {
  const MutationPass other(subject, run, pass.start, kSecondPod);
  if (other.result() == pass.result()) {
    return;
  }
  const auto [own, others] =
      std::ranges::mismatch(pass.steps, other.steps, {}, &MutationPass::Step::object, &MutationPass::Step::object);
  subject.report(mutation_outcome(Status::fail, own != pass.steps.end() ? own->rule : others->rule, {},
                                  "the change depends on the pod's generated name, so a template cannot hold it",
                                  "derive the value from a label or the namespace, or use the downward API"),
                 pass.start);
}

// Whether the pass ends with another value than it began with, anywhere that `after` differs from `before`.
bool outlasts_pass(const Json& before, const Json& after, const MutationPass& pass) {
  return std::ranges::any_of(differing_paths(before, after),
                             [&](const FieldPath& path) { return path.in(pass.start) != path.in(pass.result()); });
}

std::set<RuleName> rules_that_repeat(const Subject& subject, const Run& run, const Json& mutated) {
  std::set<RuleName> repeating;
  const MutationPass again(subject, run, mutated);
  if (again.result() == mutated) {
    return repeating;
  }
  // Two rules that write one field take a step on every pass too, but end where they began.
  const Json* before = &mutated;
  for (const MutationPass::Step& step : again.steps) {
    if (outlasts_pass(*before, step.object, again)) {
      repeating.insert(step.rule);
    }
    before = &step.object;
  }
  return repeating;
}

void keep_result(Subject& subject, MutationPass& pass, Json judged) {
  Strings rules;
  for (const MutationPass::Step& step : pass.steps) {
    rules.push_back(rule_text(step.rule));
  }
  Json emitted = pass.steps.empty() ? Json(pass.start) : std::move(pass.steps.back().object);
  subject.set_mutated(std::move(emitted), std::move(judged), std::move(rules));
}

}  // namespace

void probe(const Run& run, Subject& subject, MutationPass pass) {
  if (pass.steps.empty()) {
    return;
  }
  warn_of_losses(subject, pass);
  if (may_differ_per_pod(subject, pass)) {
    refuse_changes_per_pod(subject, run, pass);
  }
  const std::set<RuleName> repeating = rules_that_repeat(subject, run, pass.result());
  const bool left_to_kyverno = run.settings.kyverno.in_cluster && !repeating.empty();
  for (const RuleName& rule : repeating) {
    subject.report(
        mutation_outcome(Status::warn, rule, {},
                         left_to_kyverno ? "the rule is not idempotent, so its change is judged but not "
                                           "written: Kyverno will make it"
                                         : "the rule is not idempotent: it would change its own output again",
                         "guard the change with a precondition or an anchor"),
        pass.start);
  }
  if (left_to_kyverno) {
    MutationPass without(subject, run, subject.authored(), kFirstPod, &repeating);
    keep_result(subject, without, pass.result());
  } else {
    keep_result(subject, pass, Json());
  }
}

}  // namespace rendergate
