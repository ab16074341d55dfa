#pragma once

#include "engine/document/json.h"

namespace rendergate::snapshot {

// The object without what changes by itself. What the gate reads stays.
Json stripped(Json object);

}  // namespace rendergate::snapshot
