#pragma once

#include <string_view>

#include "engine/document/schema.h"

namespace rendergate {

// A copy as the API server holds it once decoded: defaults set, empty optional fields left out, quantities canonical.
// Lists keep their length and order, and values of the wrong type stay as they are.
Json with_defaults(const Json& value, const Type& type);

// A whole object with its defaults, placed in its namespace. That is empty for a cluster-scoped object.
Json as_served(const Json& object, std::string_view namespace_name);

}  // namespace rendergate
