#pragma once

#include <string>

namespace rendergate::fuzz {

// Removes, copies or replaces one value of a YAML stream. Empty if the stream cannot be read.
std::string reshape_documents(const std::string& input, unsigned seed);

}  // namespace rendergate::fuzz
