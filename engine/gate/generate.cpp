#include <set>

#include "engine/gate/stages.h"
#include "engine/kube/api/defaults.h"
#include "engine/kube/object/hooks.h"
#include "engine/kube/object/secret.h"
#include "engine/kube/pod/projection.h"

namespace rendergate {
namespace {

std::string rule_of(const Outcome& outcome) { return concat(outcome.finding.policy, '/', outcome.finding.rule); }

void warn_of_generation(Subject& subject, const Outcome& outcome, std::string message, std::string hint) {
  const Finding& finding = outcome.finding;
  subject.report({{Status::warn, Severity::note, Check::policy, finding.policy, finding.rule, std::move(message), "",
                   std::move(hint)}},
                 subject.authored());
}

// Why the object cannot go into the output. Empty if it can.
std::string_view bar_to_emitting(const Request& request, const Outcome& outcome, const SideEffect& effect) {
  if (!request.workload_kind.empty()) {
    return "it is generated for each pod";
  }
  if (effect.kind == SideEffect::Kind::cloned) {
    return is_secret(effect.object) ? "Secrets are never cloned into the output" : "";
  }
  return outcome.sensitive ? "its rule read a Secret" : "";
}

// Works out what Kyverno does once objects are admitted. No trigger sees another's effects, so their order does not
// matter.
class Generator {
 public:
  explicit Generator(Run& run) : run_(run) {}

  void trigger(Subject& subject);

  // What `generate: emit` adds to the output, and what only the cluster will hold.
  Documents emitted;
  std::vector<Json> facts;

 private:
  void run_policies(Subject& subject, const KindPolicies& policies, const Request& request);
  void add_object(Subject& subject, const Request& request, const Outcome& outcome, SideEffect effect);
  void add_target(Subject& subject, const Outcome& outcome, SideEffect effect);
  ResourceId id_of(const Json& object) const;
  void learn_names();

  Run& run_;

  // The objects of the render, which are never generated over, and those that were generated already.
  std::set<ResourceId> rendered_;
  std::set<ResourceId> generated_;
};

void Generator::learn_names() {
  for (const Generation& generation : run_.generations) {
    if (generation.kind != Generation::Kind::mutated) {
      generated_.insert(generation.resource.without_version());
    }
  }
  for (const Subject& subject : run_.subjects) {
    if (!subject.is_generated) {
      rendered_.insert(subject.id().without_version());
    }
  }
}

ResourceId Generator::id_of(const Json& object) const {
  return ResourceId::of(object, run_.cluster.namespace_for(object, "default"));
}

void Generator::trigger(Subject& subject) {
  const std::optional<WorkloadKind>& kind = subject.workload();
  const std::string& namespace_name = subject.id().namespace_name;
  if ((subject.policies().generating.empty() && run_.pod_policies().generating.empty()) ||
      !exists_when_pods_start(subject.judged())) {
    return;
  }
  if (rendered_.empty()) {
    learn_names();
  }
  if (!subject.policies().generating.empty() && !subject.is_bare_pod()) {
    run_policies(subject, subject.policies(), subject.request_for(as_served(subject.judged(), namespace_name)));
  }
  if (kind && !run_.pod_policies().generating.empty()) {
    Json pod = project_pod(subject.judged(), *kind, namespace_name, run_.cluster);
    finish_pod(pod, *kind);
    run_policies(subject, run_.pod_policies(), subject.request_for_pod(pod));
  }
}

void Generator::run_policies(Subject& subject, const KindPolicies& policies, const Request& request) {
  Outcomes outcomes;
  for (const Policy* policy : policies.generating) {
    policy->generate(request, outcomes);
  }
  for (Outcome& outcome : outcomes) {
    for (SideEffect& effect : std::exchange(outcome.side_effects, {})) {
      if (effect.kind != SideEffect::Kind::target) {
        add_object(subject, request, outcome, std::move(effect));
      } else if (effect.status == Status::pass) {
        add_target(subject, outcome, std::move(effect));
      }
    }
    subject.report(std::move(outcome), *request.object);
  }
}

void Generator::add_object(Subject& subject, const Request& request, const Outcome& outcome, SideEffect effect) {
  const ResourceId id = id_of(effect.object);
  if (rendered_.contains(id.without_version()) || !generated_.insert(id.without_version()).second) {
    return;
  }
  const Settings& settings = run_.settings;
  const std::string_view bar = bar_to_emitting(request, outcome, effect);
  const bool emits = settings.kyverno.emit_generated && !settings.audit && bar.empty();
  const bool shown = settings.diff && (!outcome.sensitive || effect.kind == SideEffect::Kind::cloned);
  run_.generations.push_back({subject.id(), id, rule_of(outcome),
                              emits ? Generation::Kind::emitted : Generation::Kind::generated,
                              shown ? diff_objects(Json(), effect.object) : ""});
  if (settings.kyverno.emit_generated && !bar.empty()) {
    warn_of_generation(subject, outcome, concat(id.to_string(), " is not emitted: ", bar),
                       "let Kyverno or another operator make it in the cluster");
  }
  if (emits) {
    emitted.push_back({std::move(effect.object), {.file = "generated by " + rule_of(outcome)}});
  } else {
    run_.generations.back().object = mask_secret(effect.object);
    facts.push_back(std::move(effect.object));
  }
}

void Generator::add_target(Subject& subject, const Outcome& outcome, SideEffect effect) {
  const ResourceId id = id_of(effect.before);
  const bool shown = run_.settings.diff && !outcome.sensitive;
  run_.generations.push_back({subject.id(), id, rule_of(outcome), Generation::Kind::mutated,
                              shown ? diff_objects(effect.before, effect.object) : ""});
  if (rendered_.contains(id.without_version())) {
    warn_of_generation(subject, outcome,
                       concat("Kyverno would change ", id.to_string(), " after the sync, so it would differ from Git"),
                       "make the change in the manifest, or with a rule that matches the object itself");
  }
  // Only Kyverno itself can change an existing object.
  if (run_.settings.kyverno.in_cluster) {
    facts.push_back(std::move(effect.object));
  }
}

// Goes in the order of the render, so that of two objects with one name the last still counts.
void publish_changes(Run& run, Round round) {
  std::set<ResourceId> changed;
  for (const Subject& subject : run.subjects) {
    if (round_of(subject) == round && &subject.judged() != &subject.authored()) {
      changed.insert(subject.id());
    }
  }
  if (changed.empty()) {
    return;
  }
  for (const Subject& subject : run.subjects) {
    if (changed.contains(subject.id())) {
      run.publish(subject);
    }
  }
}

}  // namespace

void generate(Run& run, Round round) {
  publish_changes(run, round);
  Generator generator(run);
  for (Subject& subject : run.subjects) {
    // What is generated triggers nothing in turn.
    if (round_of(subject) == round && !subject.is_generated) {
      generator.trigger(subject);
    }
  }
  for (Json& fact : generator.facts) {
    run.cluster.add(std::move(fact));
  }
  for (Document& document : generator.emitted) {
    Subject& subject = read_object(run, std::move(document));
    subject.is_generated = true;
    if (round_of(subject) <= round) {
      probe(run, subject, mutate(run, subject));
    }
    run.publish(subject);
  }
}

}  // namespace rendergate
