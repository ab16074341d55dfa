#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rendergate {

using Strings = std::vector<std::string>;
using StringMap = std::map<std::string, std::string, std::less<>>;

namespace detail {
inline void append(std::string& out, std::string_view part) { out += part; }
inline void append(std::string& out, char part) { out += part; }
template <std::integral Number>
void append(std::string& out, Number part) {
  out += std::to_string(part);
}
}  // namespace detail

// Joins strings, characters and integers.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

template <typename Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string out;
  std::string_view gap;
  for (const auto& part : parts) {
    out.append(gap).append(part);
    gap = separator;
  }
  return out;
}

template <typename Range, typename Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

// The same as ==, but without a call of memcmp, which is most of the cost for texts as short as keys.
[[gnu::always_inline]] inline bool is_same_text(std::string_view left, std::string_view right) {
  const std::size_t size = left.size();
  const auto agree = [&](std::size_t at, std::size_t bytes) { return std::memcmp(&left[at], &right[at], bytes) == 0; };
  if (size != right.size()) {
    return false;
  }
  if (size < 4) {
    return size == 0 || (agree(0, 1) && agree(size / 2, 1) && agree(size - 1, 1));
  }
  if (size < 8) {
    return agree(0, 4) && agree(size - 4, 4);
  }
  for (std::size_t at = 0; at + 8 < size; at += 8) {
    if (!agree(at, 8)) {
      return false;
    }
  }
  return agree(size - 8, 8);
}

inline bool one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (is_same_text(text, choice)) {
      return true;
    }
  }
  return false;
}

// A set of bytes, for loops over every character of a text.
class CharacterSet {
 public:
  constexpr explicit CharacterSet(std::string_view characters) {
    for (const char c : characters) {
      members_[static_cast<unsigned char>(c)] = true;
    }
  }

  // This set and some more characters.
  constexpr CharacterSet operator+(std::string_view characters) const {
    CharacterSet both = *this;
    for (const char c : characters) {
      both.members_[static_cast<unsigned char>(c)] = true;
    }
    return both;
  }

  bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }
  bool has_all(std::string_view text) const {
    return std::all_of(text.begin(), text.end(), [this](char c) { return has(c); });
  }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr CharacterSet kLowerCaseAndDigits("abcdefghijklmnopqrstuvwxyz0123456789");
inline constexpr CharacterSet kLettersAndDigits = kLowerCaseAndDigits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

inline bool has_substring(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// In double quotes, with quotes and control characters escaped.
std::string quote(std::string_view text);

// A number with its noun: "1 pod", "2 pods".
std::string count_of(std::size_t count, std::string_view noun);

// Always gives at least one part. The parts point into `text`.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string_view trim(std::string_view text, std::string_view characters = " \t\r\n\v\f");
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string ascii_lower(std::string_view text);
std::string ascii_upper(std::string_view text);

// The whole text, with an optional sign. Nothing if it is out of range.
std::optional<std::int64_t> parse_integer(std::string_view text, int base = 10);
std::optional<double> parse_float(std::string_view text);

// The candidate that `word` is most likely a misspelling of.
std::optional<std::string_view> closest_word(std::string_view word, const std::vector<std::string_view>& candidates);

// The end of a message, `; did you mean "x"?`, if a candidate is close to `word`. Otherwise empty.
std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates);

}  // namespace rendergate
