#include "engine/checks/validation/object_rules.h"

#include <set>

#include "engine/checks/validation/kinds/kinds.h"
#include "engine/checks/validation/pod/pod.h"
#include "engine/checks/validation/update/update.h"
#include "engine/kube/api/applied_over.h"
#include "engine/kube/api/defaults.h"

namespace rendergate::validation {
namespace {

using RuleProblems = std::vector<rules::Problem>;

// Who refuses, as a finding names it.
struct Refuser {
  std::string_view program;
  std::string_view rule;
};

constexpr Refuser kRefusesObject{"kube-apiserver", "validation"};
constexpr Refuser kRefusesPod{"kube-apiserver", "pod-validation"};
constexpr Refuser kRefusesToStart{"kubelet", "kubelet"};

template <typename Rules>
RuleProblems problems_in(const Json& root, const Submission& submission, Rules check) {
  return rules::find_problems(root, submission.cluster.version(),
                              submission.hides_values ? rules::Values::withheld : rules::Values::shown, check);
}

bool is_omission(const rules::Problem& problem) { return problem.weight == rules::Weight::omission; }

// `of_omission` is nothing where omissions do not count.
void add_outcomes(RuleProblems problems, Refuser refuser, std::optional<Status> of_omission, Outcomes& outcomes) {
  for (rules::Problem& problem : problems) {
    Status status = problem.weight == rules::Weight::warning ? Status::warn : Status::fail;
    if (is_omission(problem)) {
      if (!of_omission) {
        continue;
      }
      status = *of_omission;
      if (status == Status::warn) {
        problem.message += ", unless the live object completes the manifest";
      }
    }
    outcomes.push_back({{status, enforced(status), Check::admission, std::string(refuser.program),
                         std::string(refuser.rule), std::move(problem.message), "", std::move(problem.hint)},
                        std::move(problem.path)});
  }
}

const Json* completing_live_object(const Submission& submission) {
  if (submission.apply.mode != Apply::Mode::server_side) {
    return nullptr;
  }
  return submission.cluster.given().find(group_kind_of(submission.object), submission.namespace_name,
                                         name_of(submission.object));
}

void check_whole_object(const rules::Field& object) {
  object["metadata"]["namespace"].unless_empty().must_be(rules::a_dns_label);
  rules::check_object(object);
}

// Keeps only the omissions that remain once the manifest is applied over the live object.
void drop_completed(RuleProblems& problems, const Submission& submission, const Json& live) {
  const Json completed = applied_over(live, submission.object);
  std::set<std::string> remaining;
  for (const rules::Problem& problem : problems_in(completed, submission, check_whole_object)) {
    remaining.insert(problem.path.describe(completed));
  }
  std::erase_if(problems, [&](const rules::Problem& problem) {
    return is_omission(problem) && !remaining.contains(problem.path.describe(submission.object));
  });
}

void check_manifest(const Submission& submission, Outcomes& outcomes) {
  // The API server ignores the namespace of a cluster-scoped object.
  const auto check = submission.namespace_name.empty() ? rules::check_object : check_whole_object;
  RuleProblems problems = problems_in(submission.object, submission, check);
  const Json* live = std::ranges::any_of(problems, is_omission) ? completing_live_object(submission) : nullptr;
  if (live != nullptr) {
    drop_completed(problems, submission, *live);
  }
  if (!problems.empty()) {
    add_outcomes(std::move(problems), kRefusesObject, status_of_omission(submission).value_or(Status::fail), outcomes);
  }
}

bool has_failure(const Outcomes& outcomes) {
  return std::ranges::any_of(outcomes, [](const Outcome& each) { return each.finding.status == Status::fail; });
}

// Whether the rules for the workload's own kind have been through its template.
bool has_checked_template(const Submission& submission) {
  const Controller controller = submission.workload->controller;
  if (controller == Controller::stateful_set) {
    return submission.cluster.version().minor >= 34;
  }
  return controller != Controller::none && controller != Controller::rollout && controller != Controller::custom;
}

// Rollouts are custom resources, but their controller holds them to a ReplicaSet's rules.
void check_rollout(const rules::Field& rollout) {
  rules::check_selects_own_pods(rollout["spec"]);
  rules::check_runs_until_stopped(rollout["spec"]["template"]);
}

void check_projected_pod(const Submission& submission, const Json& pod, Outcomes& outcomes) {
  const Controller controller = submission.workload->controller;
  const bool is_second_look = has_checked_template(submission);
  RuleProblems problems = problems_in(pod, submission, [&](const rules::Field& root) {
    if (controller != Controller::none) {
      rules::check_finalizers(root["metadata"]["finalizers"], rules::FinalizerNames::with_domain);
    }
    if (controller == Controller::custom) {
      rules::check_labels(root["metadata"]["labels"]);
    }
    if (controller != Controller::none && !is_second_look) {
      rules::check_annotations(root["metadata"]["annotations"]);
    }
    rules::check_created_pod(root);
  });
  std::erase_if(problems, [&](const rules::Problem& problem) {
    // A StatefulSet's name becomes its pods' host name, and is held to its own rules.
    const bool is_set_name = controller == Controller::stateful_set && problem.path == FieldPath{"spec", "hostname"};
    return is_set_name || (is_second_look && problem.weight == rules::Weight::warning);
  });
  if (problems.empty()) {
    return;
  }
  // An operator may complete its template, and a template's own omissions have been reported.
  std::optional<Status> of_omission = status_of_omission(submission);
  if (controller == Controller::custom || (is_second_look && of_omission != Status::fail)) {
    of_omission.reset();
  }
  add_outcomes(std::move(problems), controller == Controller::none ? kRefusesObject : kRefusesPod, of_omission,
               outcomes);
}

RuleProblems problems_of_update(const Submission& submission, const rules::UpdateRules& kind_rules, const Json& old,
                                const Json& updated) {
  Json before = as_served(old, submission.namespace_name);
  Json now = as_served(updated, submission.namespace_name);
  if (submission.workload != nullptr) {
    for (Json* side : {&now, &before}) {
      rules::drop_disabled_fields((submission.workload->template_path / "spec").ensure_in(*side),
                                  submission.cluster.version());
    }
  }
  if (kind_rules.prepare != nullptr) {
    kind_rules.prepare(now, before);
  }
  const rules::OldObject origin = submission.old_is_live ? rules::OldObject::live : rules::OldObject::manifest;
  return problems_in(now, submission, [&](const rules::Field& root) {
    kind_rules.check({{root, before}, origin, old, submission.cluster, submission.apply});
  });
}

// A fact that no API server could hold was written by hand or cut down, so what it leaves out is not known.
bool old_is_outline(const Submission& submission) {
  return submission.old_is_bare() ||
         (submission.old_is_live &&
          std::ranges::any_of(problems_in(*submission.old_object, submission, rules::check_object), is_omission));
}

}  // namespace

std::optional<Status> status_of_omission(const Submission& submission) {
  if (completing_live_object(submission) != nullptr) {
    return std::nullopt;
  }
  const Apply& apply = submission.apply;
  const bool may_be_partial =
      apply.mode == Apply::Mode::server_side && !apply.validates && !submission.cluster.complete();
  return may_be_partial ? Status::warn : Status::fail;
}

RuleFindings check_rules(const Submission& submission, const Json& pod) {
  RuleFindings found;
  check_manifest(submission, found.on_manifest);
  if (submission.workload == nullptr || (has_failure(found.on_manifest) && has_checked_template(submission))) {
    return found;
  }
  const bool is_rollout = submission.workload->controller == Controller::rollout;
  RuleProblems made =
      problems_in(submission.object, submission, is_rollout ? check_rollout : rules::check_made_by_controller);
  if (!made.empty()) {
    const bool is_whole = status_of_omission(submission) == Status::fail;
    add_outcomes(std::move(made), kRefusesPod, is_whole ? std::optional(Status::fail) : std::nullopt,
                 found.on_manifest);
  }
  check_projected_pod(submission, pod, found.on_pod);
  const auto check_start = [&](const rules::Field& root) { rules::check_pod_starts(root, submission.cluster); };
  if (!has_failure(found.on_pod)) {
    add_outcomes(problems_in(pod, submission, check_start), kRefusesToStart, Status::fail, found.on_pod);
  }
  return found;
}

Outcomes check_update_rules(const Submission& submission, const Json& updated) {
  const rules::UpdateRules* kind_rules = rules::update_rules_for(group_kind_of(submission.object));
  if (kind_rules == nullptr || *submission.old_object == updated) {
    return {};
  }
  RuleProblems problems = problems_of_update(submission, *kind_rules, *submission.old_object, updated);
  if (!problems.empty() && old_is_outline(submission)) {
    const Json completed = applied_over(submission.object, submission.old_as_written());
    problems = problems_of_update(submission, *kind_rules, completed, applied_over(completed, submission.object));
  }
  Outcomes outcomes;
  add_outcomes(std::move(problems), kRefusesObject, Status::fail, outcomes);
  return outcomes;
}

}  // namespace rendergate::validation
