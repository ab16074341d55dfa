#pragma once

#include <string_view>

#include "engine/base/text.h"

namespace rendergate {

namespace detail {
bool matches_wildcard(std::string_view pattern, std::string_view text);
}  // namespace detail

// `*` stands for any text and `?` for one character. There is no escape, as in Kyverno.
inline bool matches_wildcard(std::string_view pattern, std::string_view text) {
  // Most patterns are a lone star, or a word that differs from the text at once.
  if (pattern.starts_with('*') || pattern.starts_with('?')) {
    return pattern == "*" || detail::matches_wildcard(pattern, text);
  }
  return pattern.empty() ? text.empty() : text.starts_with(pattern[0]) && detail::matches_wildcard(pattern, text);
}

inline bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?") != std::string_view::npos; }

// The first of the patterns that matches, or null.
const std::string* find_wildcard(const Strings& patterns, std::string_view text);

}  // namespace rendergate
