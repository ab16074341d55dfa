#pragma once

#include <string>

#include "engine/document/json.h"

// What Go programs, such as Kyverno, Argo CD and Helm, do with a decoded document.
namespace rendergate {

// Every number as a float, which is how Go decodes them.
Json with_floats(Json value);

// As Go's %v prints it: "map[a:1e+06 b:[x <nil>]]".
std::string go_text(const Json& value);

// Maps merge, and anything else in `winner` replaces what is there.
void override_with(Json& value, const Json& winner);

}  // namespace rendergate
