#pragma once

#include <set>
#include <string>

#include "engine/document/field_path.h"

namespace rendergate {

// A unified diff of two values as YAML, without file headers. Empty if they are equal. `before` is null for a new one,
// and `after` for one that is gone.
std::string diff_as_yaml(const Json& before, const Json& after);

// The deepest places at which two values differ. Lists are compared by position, and one that grows is such a place.
std::set<FieldPath> differing_paths(const Json& before, const Json& after);

}  // namespace rendergate
