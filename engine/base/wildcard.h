#pragma once

#include <string_view>

#include "engine/base/text.h"

namespace rendergate {

// `*` stands for any text and `?` for one character. There is no escape, as in Kyverno.
bool matches_wildcard(std::string_view pattern, std::string_view text);

inline bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?") != std::string_view::npos; }

// The first of the patterns that matches, or null.
const std::string* find_wildcard(const Strings& patterns, std::string_view text);

}  // namespace rendergate
