#pragma once

#include <chrono>

#include "engine/document/json.h"

namespace rendergate {

// What the API server fills in between mutation and validation: the uid, the creation time, and a Pod's first status.
void add_system_fields(Json& object, std::chrono::system_clock::time_point now);

}  // namespace rendergate
