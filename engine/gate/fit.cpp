#include "engine/base/parallel.h"
#include "engine/checks/capacity/node_ports.h"
#include "engine/checks/capacity/placement/placement.h"
#include "engine/checks/capacity/quotas.h"
#include "engine/gate/stages.h"

namespace rendergate {
namespace {

// By the position of the subject.
using Landings = std::vector<std::optional<scheduling::Landing>>;

Landings place_each_pod(Run& run, const scheduling::Scheduler& scheduler) {
  Landings landings(run.subjects.size());
  const auto place = [&](std::size_t i) {
    Subject& subject = run.subjects[i];
    if (subject.pod.is_null()) {
      return;
    }
    admission::Review review{subject.judged(), subject.pod, &*subject.workload(), subject.id().namespace_name,
                             subject.cluster()};
    landings[i] = scheduler.place(review);
    if (landings[i]) {
      subject.nodes = std::move(landings[i]->groups);
    }
    for (Outcome& outcome : review.on_pod) {
      subject.report_on_pod(std::move(outcome), subject.pod);
    }
  };
  for_each_document_in_parallel(landings.size(), place);
  return landings;
}

void fit_together(Run& run, const scheduling::Scheduler& scheduler, const Landings& landings) {
  const bool has_quotas = run.cluster.has_any({"", "ResourceQuota"});
  const bool has_node_ports = std::ranges::any_of(
      run.subjects, [](const Subject& subject) { return capacity::names_node_port(subject.judged()); });
  if (!has_quotas && !has_node_ports && scheduler.candidates().empty()) {
    return;
  }
  capacity::Members members;
  std::map<const Json*, Subject*> subjects;
  for (std::size_t i = 0; i < landings.size(); ++i) {
    Subject& subject = run.subjects[i];
    members.push_back({subject.id(), &subject.judged(), &subject.pod,
                       subject.workload() ? &*subject.workload() : nullptr, landings[i] ? &*landings[i] : nullptr});
    subjects[&subject.judged()] = &subject;
  }
  capacity::measure(members, run.cluster);
  if (has_quotas) {
    run.demands = capacity::check_quotas(members, run.cluster, run.surroundings.other_demands);
  }
  if (has_node_ports) {
    capacity::check_node_ports(members, run.cluster);
  }
  capacity::check_placement(members, scheduler, run.cluster, run.settings.pod_templates);
  for (capacity::Member& member : members) {
    for (Outcome& outcome : member.found) {
      subjects.at(member.object)->report(std::move(outcome), *member.object);
    }
  }
}

}  // namespace

void fit(Run& run) {
  std::vector<scheduling::NodePool> pools;
  for (const NodeGroup& group : run.policies().node_groups()) {
    pools.push_back({group.name, group.labels, group.taints});
  }
  const scheduling::Scheduler scheduler(run.cluster, pools, run.settings.pod_templates);
  fit_together(run, scheduler, place_each_pod(run, scheduler));
}

}  // namespace rendergate
