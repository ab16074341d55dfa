#pragma once

#include <string>

#include "plugin/cli/command.h"

namespace rendergate {

std::string overview_help(const Commands& commands);
std::string command_help(const Command& command);

}  // namespace rendergate
