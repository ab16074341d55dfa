#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/document/json.h"

namespace rendergate {

// False for nearly all text that is a string when it stands unquoted, and far cheaper than finding out.
inline bool may_be_other_than_string(std::string_view text) {
  static constexpr CharacterSet kStartsOfNumbers("0123456789+-.");
  static constexpr CharacterSet kStartsOfWords("yYnNtTfFoO~=<");
  constexpr std::size_t kLongestWord = 5;
  return text.empty() || kStartsOfNumbers.has(text[0]) || (text.size() <= kLongestWord && kStartsOfWords.has(text[0]));
}

// What an unquoted scalar means to Kubernetes, which reads YAML 1.1. Nothing if it is a string.
// A float stays a float here, and may be infinite or NaN. Only an integer too large for int64 is unsigned.
std::optional<Json> resolve_plain_scalar(std::string_view text);

// Whether Kubernetes takes the text as the value of a !!timestamp.
bool is_timestamp(std::string_view text);

// The JSON key that Kubernetes makes of a boolean or a number.
std::string scalar_key_text(const Json& scalar);

// Whether any YAML 1.1 or 1.2 reader could take this string, unquoted, for something else.
bool is_ambiguous_string(std::string_view text);

}  // namespace rendergate
