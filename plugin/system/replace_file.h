#pragma once

#include <filesystem>
#include <string_view>

namespace rendergate {

// Of the file that is written aside. Only a run that is killed outright leaves one behind.
inline constexpr std::string_view kDraftPrefix = ".rendergate-";

// Afterwards the file holds all the bytes or, if this throws Error, what it held before. Its permissions stay, and so
// does a symbolic link to it. A pipe or a device is just written to. A new file gets `permissions`, less the umask.
void replace_file(const std::filesystem::path& path, std::string_view bytes, unsigned permissions = 0666);

}  // namespace rendergate
