#pragma once

#include <memory>
#include <vector>

#include "engine/policy/kyverno/resource_filters.h"

namespace rendergate::kyverno {

// What all of Kyverno's policies share.
struct Installation {
  explicit Installation(const Settings& settings) : in_cluster(settings.in_cluster), filters(settings) {}

  bool in_cluster;
  ResourceFilters filters;
};

// Compiles a ClusterPolicy or a Policy, and adds to `warnings` what its author should know. Throws Error.
PolicyPtr compile_policy(const Document& document, std::shared_ptr<const Installation> installation,
                         Outcomes& warnings);

}  // namespace rendergate::kyverno
