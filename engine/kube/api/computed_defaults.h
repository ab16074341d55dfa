#pragma once

#include <string_view>

#include "engine/document/json.h"

namespace rendergate {

// Sets the defaults that depend on other fields, in an object whose members have theirs.
using ComputedDefaults = void (*)(Json& object);

// Null if the named API type has none.
ComputedDefaults computed_defaults_of(std::string_view type_name);

// Sets the defaults that a Pod gets but a pod template does not.
void default_pod(Json& pod);

// Sets the member unless it is there.
void set_default(Json& object, std::string_view key, Json value);

// Copies the members of `from` that `to` lacks.
void set_defaults_from(Json& to, const Json& from);

}  // namespace rendergate
