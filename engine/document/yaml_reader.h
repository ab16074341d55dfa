#pragma once

#include <string>

#include "engine/document/document.h"

namespace rendergate {

// Reads a stream of YAML or JSON documents as kubectl does, from UTF-8 or marked UTF-16. Empty documents are left out.
// Throws Error, naming `file`, the line and the cause. Files that are given one `alias_bytes` share the limit on
// aliases.
Documents read_documents(std::string bytes, const std::string& file, std::size_t* alias_bytes = nullptr);

// One value of any type: JSON if it is that, else YAML. Null if there is none; more than one is an Error.
Json read_value(std::string bytes, const std::string& file);

}  // namespace rendergate
