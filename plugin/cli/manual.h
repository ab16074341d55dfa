#pragma once

#include <string>

#include "plugin/cli/command.h"

namespace rendergate {

// rendergate(1), in roff. It has no date, so that builds are reproducible.
std::string manual_page(const Commands& commands);

}  // namespace rendergate
