#pragma once

#include <optional>
#include <string>

namespace rendergate::kyverno {

// How the cluster's Kyverno is set up.
struct Settings {
  // Kyverno will see the objects again.
  bool in_cluster = false;

  // As in Kyverno's ConfigMap: "[Event,*,*] [*/*,kube-system,*]". Unset means the stock filters.
  std::optional<std::string> resource_filters;
};

}  // namespace rendergate::kyverno
