#include "engine/document/yaml_dialect.h"

#include "engine/base/text.h"
#include "engine/base/unicode.h"

namespace rendergate {
namespace {

// Parts two characters that libyaml would read as one thing.
constexpr std::string_view kGapMark = "\uFDD0";

// Pairs up with the backslash before it, so that what follows is not escaped.
constexpr std::string_view kBackslashMark = "\\\uFDD1";

constexpr std::string_view kBadByteMark = "\uFDD2";

bool could_spell_mark(std::string_view text) {
  const std::string lower = ascii_lower(text);
  return has_substring(text, kGapMark.substr(0, 2)) || has_substring(lower, "\\ufdd") ||
         has_substring(lower, "\\u0000fdd");
}

// Whether the colon at `at` ends a word and stands right before the end of a flow entry.
bool ends_flow_word(std::string_view text, std::size_t at) {
  return at > 0 && contains(std::string_view(",]}"), text[at + 1]) &&
         !contains(std::string_view("\"'[]{}, \t\r\n"), text[at - 1]);
}

}  // namespace

std::optional<std::string> mark_dialect(std::string_view text) {
  std::string marked;
  std::size_t copied = 0;
  const auto put = [&](std::string_view mark, std::size_t from, std::size_t to) {
    marked.append(text.substr(copied, from - copied)).append(mark);
    copied = to;
  };
  for (std::size_t at = 0; at + 1 < text.size();) {
    const std::size_t start = at;
    if (static_cast<unsigned char>(text[at]) >= 0x80) {
      next_code_point(text, at);
      if (at == start + 1) {
        put(kBadByteMark, start, at);
      }
      continue;
    }
    const char c = text[at++];
    if (c == '\\' && text[at] == '\\') {
      ++at;
    } else if (c == '\\' && text[at] == '\'') {
      put(kBackslashMark, at, at);
    } else if ((c == '\\' && text[at] == '/') || (c == ':' && ends_flow_word(text, start))) {
      put(kGapMark, at, at);
    }
  }
  if (marked.empty() || could_spell_mark(text)) {
    return std::nullopt;
  }
  return marked.append(text.substr(copied));
}

std::optional<std::string> unmark_dialect(std::string_view scalar) {
  if (has_substring(scalar, kBadByteMark)) {
    return std::nullopt;
  }
  return replace_all(replace_all(scalar, kBackslashMark, ""), kGapMark, "");
}

}  // namespace rendergate
