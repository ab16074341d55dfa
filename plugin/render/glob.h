#pragma once

#include <string_view>
#include <vector>

#include "engine/base/regex.h"
#include "plugin/system/files.h"

namespace rendergate {

// A pattern with *, ?, [a-z], [!a-z] and {a,b}, in which a slash is a character like any other. Throws Error if it is
// ill-formed.
Regex text_glob(std::string_view pattern);

// The files below `root` that match a pattern in which only ** crosses folders: by folder, then by name.
std::vector<fs::path> find_files(const fs::path& root, const fs::path& pattern);

inline bool is_glob(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

}  // namespace rendergate
