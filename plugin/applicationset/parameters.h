#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/document/json.h"

namespace rendergate::applicationset {

// What a generator gives: one map of parameters for each Application.
using ParameterSets = std::vector<Json>;

// Every number as a float, which is how the controller decodes them.
Json with_floats(Json value);

// As Go's %v prints a decoded value.
std::string go_text(const Json& value);

// A map from dotted paths ("a.b.0") to the text of each scalar.
Json flatten(const Json& parameters);

// Maps merge; anything else in `winner` replaces what is there.
void override_with(Json& parameters, const Json& winner);

// The text as a DNS name, for the parameters that end in "Normalized".
std::string normalized_name(std::string_view text);

}  // namespace rendergate::applicationset
