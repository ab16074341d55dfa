#pragma once

#include <string>

#include "plugin/cli/command.h"

namespace rendergate {

// Scripts that can be sourced, or installed where the shell loads them on demand.
std::string bash_completion(const Commands& commands);
std::string zsh_completion(const Commands& commands);

}  // namespace rendergate
