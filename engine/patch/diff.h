#pragma once

#include <string>

#include "engine/document/json.h"

namespace rendergate {

// A unified diff of two objects as YAML, without file headers. The values of a Secret are masked. Empty if they are
// equal.
// `before` is null for a new object.
std::string diff_objects(const Json& before, const Json& after);

}  // namespace rendergate
