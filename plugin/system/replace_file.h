#pragma once

#include <filesystem>
#include <string_view>

namespace rendergate {

// Afterwards the file holds all the bytes or, if this throws Error, what it held before. Its permissions stay, and so
// does a symbolic link to it. A pipe or a device is just written to.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace rendergate
