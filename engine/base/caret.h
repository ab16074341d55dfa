#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "engine/base/text.h"
#include "engine/base/unicode.h"

namespace rendergate {

// The cause, then an excerpt of the text on one line, with a caret under the byte at `offset`.
inline std::string with_caret(std::string_view cause, std::string_view text, std::size_t offset) {
  constexpr std::size_t kShownOnEachSide = 80;
  std::u32string before = to_code_points(text.substr(0, offset));
  std::u32string after = to_code_points(text.substr(offset));
  if (before.size() > kShownOnEachSide) {
    before.replace(0, before.size() - kShownOnEachSide, 3, U'.');
  }
  if (after.size() > kShownOnEachSide) {
    after.erase(kShownOnEachSide).append(3, U'.');
  }
  std::u32string line = before + after;
  std::ranges::replace_if(
      line, [](char32_t c) { return c < U' '; }, U' ');
  return concat(cause, "\n  ", to_utf8(line), "\n  ", std::string(before.size(), ' '), '^');
}

}  // namespace rendergate
