#pragma once

#include <optional>
#include <string_view>

#include "plugin/system/watchdog.h"

namespace rendergate {

// Seconds ("30", "0.5") or Go's form ("90s", "1m30s"). Nothing unless it is above zero and below a year.
std::optional<Seconds> parse_timeout(std::string_view text);

}  // namespace rendergate
