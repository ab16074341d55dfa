#include "engine/gate/run.h"

#include "engine/base/parallel.h"
#include "engine/go/time.h"

namespace rendergate {

Run::Run(const Settings& settings, const PolicySet& policies, const Cluster& given, Instant now,
         const Surroundings& surroundings)
    : settings(settings),
      surroundings(surroundings),
      now(now),
      creation_time(format_time(Time::from_clock(now))),
      user(User::named(surroundings.user.empty() ? settings.user : surroundings.user)),
      outside(surroundings.neighbours != nullptr ? Cluster::view(given, *surroundings.neighbours, surroundings.is_there)
                                                 : Cluster::above(given)),
      given_policies_(&policies) {}

void Run::add_policies_of(const Documents& render) {
  extended_ = given_policies_->extended_by(render);
  pod_policies_ = &policies_for("Pod");
}

const KindPolicies& Run::policies_for(std::string_view kind) {
  auto found = policies_by_kind_.find(kind);
  if (found == policies_by_kind_.end()) {
    found = policies_by_kind_.emplace(kind, policies().for_kind(kind)).first;
  }
  return found->second;
}

const Cluster& Run::cluster_during(const Phases& phases) {
  return phases.empty() ? cluster : late_clusters_.try_emplace(phases, Cluster::above(cluster)).first->second;
}

void Run::publish(const Subject& subject) {
  const Phases own = late_phases_of(subject.judged());
  if (own.empty()) {
    cluster.add_borrowed(subject.judged(), subject.id().namespace_name);
    return;
  }
  for (auto& [phases, layer] : late_clusters_) {
    if (std::ranges::includes(own, phases)) {
      layer.add_borrowed(subject.judged(), subject.id().namespace_name);
    }
  }
}

void Run::for_each(const std::function<void(Subject&)>& work) {
  for_each_document_in_parallel(subjects.size(), [&](std::size_t i) { work(subjects[i]); });
}

void Run::for_each(Round round, const std::function<void(Subject&)>& work) {
  std::vector<Subject*> due;
  for (Subject& subject : subjects) {
    if (round_of(subject) == round) {
      due.push_back(&subject);
    }
  }
  for_each_document_in_parallel(due.size(), [&](std::size_t i) { work(*due[i]); });
}

Round round_of(const Subject& subject) {
  if (subject.id().kind == "Namespace") {
    return Round::namespaces;
  }
  return subject.workload() ? Round::workloads : Round::plain_objects;
}

}  // namespace rendergate
