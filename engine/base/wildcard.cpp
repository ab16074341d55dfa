#include "engine/base/wildcard.h"

#include "engine/base/search.h"
#include "engine/base/unicode.h"

namespace rendergate {

bool detail::matches_wildcard(std::string_view pattern, std::string_view text) {
  std::size_t p = 0;
  std::size_t t = 0;
  // Only the latest star is ever retried, which keeps the search from going exponential.
  std::size_t after_star = std::string_view::npos;
  std::size_t star_end = 0;
  while (t < text.size()) {
    const bool more = p < pattern.size();
    if (more && pattern[p] == '*') {
      after_star = ++p;
      star_end = t;
      // Text without wildcards can be looked for in linear time.
      const std::size_t next = pattern.find_first_of("*?", p);
      const std::string_view piece = pattern.substr(p, next - p);
      if (next == std::string_view::npos) {
        return text.substr(t).ends_with(piece);
      }
      if (pattern[next] == '*') {
        t = find_bytes(text, piece, t);
        if (t == std::string_view::npos) {
          return false;
        }
        t += piece.size();
        p = next;
      }
    } else if (more && pattern[p] == '?') {
      ++p;
      next_code_point(text, t);
    } else if (more && pattern[p] == text[t]) {
      ++p;
      ++t;
    } else if (after_star != std::string_view::npos) {
      next_code_point(text, star_end);
      p = after_star;
      t = star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

const std::string* find_wildcard(const Strings& patterns, std::string_view text) {
  const auto found = std::ranges::find_if(patterns, [&](const auto& each) { return matches_wildcard(each, text); });
  return found == patterns.end() ? nullptr : &*found;
}

}  // namespace rendergate
