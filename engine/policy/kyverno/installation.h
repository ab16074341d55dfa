#pragma once

#include <vector>

#include "engine/policy/kyverno/exception.h"
#include "engine/policy/kyverno/resource_filters.h"

namespace rendergate::kyverno {

// What all of Kyverno's policies share.
struct Installation {
  // Throws Error if the settings or a PolicyException cannot be read.
  Installation(Settings given, const std::vector<const Document*>& exception_documents);

  Settings settings;
  ResourceFilters filters;
  std::vector<Exception> exceptions;
};

}  // namespace rendergate::kyverno
