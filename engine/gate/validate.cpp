#include "engine/checks/plugins/review.h"
#include "engine/checks/scheduling/volumes.h"
#include "engine/checks/validation/decoding.h"
#include "engine/checks/validation/object_rules.h"
#include "engine/gate/stages.h"
#include "engine/kube/api/defaults.h"
#include "engine/kube/pod/system_fields.h"

namespace rendergate {
namespace {

void run_validations(const KindPolicies& policies, const Request& request, Outcomes& outcomes) {
  outcomes.reserve(outcomes.size() + policies.validating.size());
  for (const Policy* policy : policies.validating) {
    policy->validate(request, outcomes);
  }
}

// Adds what the policies refuse only as an update of the subject's old object.
void validate_update(const Subject& subject, const KindPolicies& policies, Request request, Outcomes& outcomes) {
  const Json served = as_served(*subject.old_object, request.namespace_name);
  const Json updated = as_served(subject.as_updated(), request.namespace_name);
  request.object = &updated;
  request.operation = Operation::update;
  request.old_object = &served;
  Outcomes on_update;
  run_validations(policies, request, on_update);
  for (Outcome& outcome : on_update) {
    const Finding& finding = outcome.finding;
    const auto says_the_same = [&](const Outcome& known) {
      return known.path == outcome.path && known.finding.status == finding.status &&
             known.finding.policy == finding.policy && known.finding.rule == finding.rule;
    };
    if (is_problem(finding) && std::ranges::none_of(outcomes, says_the_same)) {
      outcomes.push_back(std::move(outcome));
    }
  }
}

validation::Submission submission_of(const Run& run, const Subject& subject) {
  return {.object = subject.judged(),
          .workload = subject.workload() ? &*subject.workload() : nullptr,
          .namespace_name = subject.id().namespace_name,
          .cluster = subject.cluster(),
          .apply = subject.apply(),
          .old_object = subject.old_object,
          .old_is_live = subject.updates_live_object,
          .hides_values = subject.hides_changes(),
          .repository = run.surroundings.neighbours};
}

void validate_by_rules(const validation::Submission& submission, const Json& pod, Subject& subject) {
  validation::RuleFindings found = validation::check_rules(submission, pod);
  if (subject.old_object != nullptr) {
    std::ranges::move(validation::check_update_rules(submission, subject.as_updated()),
                      std::back_inserter(found.on_manifest));
  }
  for (Outcome& outcome : found.on_manifest) {
    subject.report(std::move(outcome), submission.object);
  }
  for (Outcome& outcome : found.on_pod) {
    subject.report_on_pod(std::move(outcome), pod);
  }
}

// A Pod is large, so it is kept for the next stage only if that has something to decide.
bool needs_fitting(const Json& pod, const Cluster& cluster) {
  return cluster.has_any({"", "Node"}) || cluster.has_any({"", "ResourceQuota"}) ||
         std::ranges::any_of(items_at(pod, "spec", "volumes"), scheduling::is_claim);
}

}  // namespace

void validate(const Run& run, Subject& subject) {
  const WorkloadKind* kind = subject.workload() ? &*subject.workload() : nullptr;
  const Json& manifest = subject.judged();
  const std::string& namespace_name = subject.id().namespace_name;
  const validation::Submission submission = submission_of(run, subject);
  bool decodes = true;
  for (Outcome& outcome : validation::check_decoding(submission)) {
    decodes = decodes && outcome.finding.status != Status::fail;
    subject.report(std::move(outcome), manifest);
  }

  Json pod;
  if (kind != nullptr) {
    pod = project_pod(manifest, *kind, namespace_name, subject.cluster());
    add_system_fields(pod, run.creation_time);
  }
  admission::Review review{manifest, pod, kind, namespace_name, subject.cluster()};
  admission::run_plugins(review);
  if (decodes) {
    validate_by_rules(submission, pod, subject);
  }

  if (!subject.policies().validating.empty() && !subject.is_bare_pod()) {
    Json served = as_served(manifest, namespace_name);
    add_system_fields(served, run.creation_time);
    run_validations(subject.policies(), subject.request_for(served), review.on_object);
    if (subject.old_object != nullptr) {
      validate_update(subject, subject.policies(), subject.request_for(served), review.on_object);
    }
  }
  for (Outcome& outcome : review.on_object) {
    subject.report(std::move(outcome), manifest);
  }
  if (kind == nullptr) {
    return;
  }

  for (Outcome& outcome : review.on_pod) {
    subject.report_on_pod(std::move(outcome), pod);
  }
  subject.reserve_place_for_scheduling();
  finish_pod(pod, *kind);
  Outcomes by_policies;
  run_validations(run.pod_policies(), subject.request_for_pod(pod), by_policies);
  if (subject.old_object != nullptr && subject.is_bare_pod()) {
    validate_update(subject, run.pod_policies(), subject.request_for_pod(pod), by_policies);
  }
  for (Outcome& outcome : by_policies) {
    subject.report_on_pod(std::move(outcome), pod);
  }
  if (needs_fitting(pod, subject.cluster())) {
    subject.pod = std::move(pod);
  }
}

}  // namespace rendergate
