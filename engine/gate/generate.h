#pragma once

#include <map>
#include <set>
#include <vector>

#include "engine/gate/subject.h"

namespace rendergate {

// Works out what Kyverno does once the objects of the render are admitted, and makes that a fact.
class Generator {
 public:
  // `rendered` are the objects of the render, which are never generated over.
  Generator(const Run& run, Cluster& cluster, const std::vector<ResourceId>& rendered);

  void trigger(Subject& subject);

  // What `generate: emit` adds to the output since the last call. It is for the caller to judge and to make a fact.
  Documents take_emitted() { return std::exchange(emitted_, {}); }

  // Makes facts of the rest. Until then no trigger sees another's effects, so their order does not matter.
  void add_facts();

  std::vector<Generation> take_report() { return std::move(report_); }

 private:
  void run_policies(Subject& subject, const Request& request, bool on_pod);
  void add_object(Subject& subject, const Outcome& outcome, SideEffect effect, bool on_pod);
  void add_target(Subject& subject, const Outcome& outcome, SideEffect effect);
  ResourceId id_of(const Json& object) const;

  const Run& run_;
  Cluster& cluster_;
  std::set<ResourceId> rendered_;
  std::set<ResourceId> generated_;
  Documents emitted_;
  std::vector<Json> facts_;
  std::vector<Generation> report_;
};

}  // namespace rendergate
