#include "engine/document/yaml_scalar.h"

#include <re2/re2.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "engine/go/number.h"

namespace rendergate {
namespace {

// In lower case, with a capital, or in capitals. `word` is in lower case.
bool is_spelling_of(std::string_view word, std::string_view text) {
  const auto is_capital_of = [](char small, char c) { return c == small - ('a' - 'A'); };
  return text.size() == word.size() && (is_same_text(text, word) || (is_capital_of(word[0], text[0]) &&
                                                                     (text.substr(1) == word.substr(1) ||
                                                                      std::ranges::equal(word, text, is_capital_of))));
}

std::optional<Json> resolve_word(std::string_view text) {
  const auto when = [&](bool holds, auto value) { return holds ? std::optional(Json(value)) : std::nullopt; };
  switch (text[0]) {
    case 'y':
    case 'Y':
      return when(text.size() == 1 || is_spelling_of("yes", text), true);
    case 't':
    case 'T':
      return when(is_spelling_of("true", text), true);
    case 'f':
    case 'F':
      return when(is_spelling_of("false", text), false);
    case 'o':
    case 'O':
      return when(is_spelling_of("on", text) || is_spelling_of("off", text), text.size() == 2);
    case 'n':
    case 'N':
      return is_spelling_of("null", text) ? when(true, nullptr)
                                          : when(text.size() == 1 || is_spelling_of("no", text), false);
    case '~':
      return when(text.size() == 1, nullptr);
    case '.':
    case '+':
    case '-':
      return one_of(text, {".nan", ".NaN", ".NAN"})
                 ? when(true, std::numeric_limits<double>::quiet_NaN())
                 : when(one_of(text.substr(text[0] == '.' ? 0 : 1), {".inf", ".Inf", ".INF"}),
                        std::numeric_limits<double>::infinity() * (text[0] == '-' ? -1 : 1));
    default:
      return std::nullopt;
  }
}

// Go's integer literals: 0x1F, 0o17, 017, 0b11.
std::optional<Json> resolve_integer(std::string_view text) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  const bool negative = text.starts_with('-');
  text.remove_prefix(has_sign ? 1 : 0);
  int base = 10;
  if (text.size() > 1 && text[0] == '0') {
    const std::size_t prefix = std::string_view("xXbBoO").find(text[1]);
    base = prefix == std::string_view::npos ? 8 : std::array{16, 2, 8}.at(prefix / 2);
    text.remove_prefix(prefix == std::string_view::npos ? 1 : 2);
  }
  std::uint64_t magnitude = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), magnitude, base);
  if (problem != std::errc{} || end != text.data() + text.size()) {
    return std::nullopt;
  }
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
  if (magnitude <= kLargest + (negative ? 1 : 0)) {
    return Json(static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude));
  }
  return has_sign ? std::nullopt : std::optional(Json(magnitude));
}

std::optional<Json> resolve_float(const std::string& text) {
  static constexpr CharacterSet kInFloats("0123456789+-.eE");
  if (!kInFloats.has_all(text) || std::ranges::count(text, '.') > 1) {
    return std::nullopt;
  }
  // Unlike from_chars, strtod rounds an underflow to zero, as Go does.
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == '\0' && std::isfinite(value) ? std::optional(Json(value)) : std::nullopt;
}

bool has_underscore_outside_digits(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '_' && (!is_digit(text[i - 1]) || i + 1 == text.size() || !is_digit(text[i + 1]))) {
      return true;
    }
  }
  return false;
}

bool starts_like_number(std::string_view text) {
  return is_digit(text[0]) || text[0] == '+' || text[0] == '-' || text[0] == '.';
}

}  // namespace

std::optional<Json> resolve_plain_scalar(std::string_view text) {
  if (text.empty()) {
    return Json();
  }
  if (auto word = resolve_word(text)) {
    return word;
  }
  if (!starts_like_number(text) || (text[0] == '.' && has_underscore_outside_digits(text))) {
    return std::nullopt;
  }
  // An amount such as 100m, or a plain integer, needs no copy of the text.
  static constexpr CharacterSet kInNumbers("0123456789abcdefABCDEFxXoO+-._");
  if (!kInNumbers.has_all(text)) {
    return std::nullopt;
  }
  if (auto integer = resolve_integer(text)) {
    return integer;
  }
  std::string digits(text);
  std::erase(digits, '_');
  if (digits.starts_with("0b-") || digits.starts_with("0b+")) {
    const auto binary = parse_integer(digits.substr(2), 2);
    return binary ? std::optional(Json(*binary)) : std::nullopt;
  }
  auto integer = resolve_integer(digits);
  return integer ? integer : resolve_float(digits);
}

bool is_timestamp(std::string_view text) {
  static const RE2 kTimestamp = [] {
    const std::string time = R"((?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:[.,]\d+)?)";
    return RE2(R"((\d{4})-(\d\d?)-(\d\d?)(?:[Tt])" + time + R"((?:Z|[+-]\d\d:\d\d)| +)" + time + ")?");
  }();
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  return RE2::FullMatch(text, kTimestamp, &year, &month, &day) &&
         (std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day)).ok();
}

std::string scalar_key_text(const Json& scalar) {
  if (!scalar.is_number_float()) {
    return to_json_text(scalar);
  }
  // Kubernetes prints the shortest text that gives back the 32-bit float.
  const auto value = static_cast<float>(scalar.get<double>());
  if (std::isnan(value)) {
    return ".nan";
  }
  if (std::isinf(value)) {
    return value > 0 ? ".inf" : "-.inf";
  }
  return format_float(value);
}

bool is_ambiguous_string(std::string_view text) {
  if (resolve_plain_scalar(text) || text == "=" || text == "<<") {
    return true;
  }
  if (!starts_like_number(text)) {
    return false;
  }
  // Numbers too large for Go, base 60 numbers and dates are strings to Kubernetes, but not to other readers.
  static constexpr CharacterSet kInLongNumbers("0123456789+-._:eE");
  static constexpr CharacterSet kInPrefixedNumbers("0123456789abcdefABCDEF+-_xo");
  static constexpr CharacterSet kInDates("0123456789+-.: \ttTZ");
  const bool number = kInLongNumbers.has_all(text) && std::ranges::count(text, '.') <= 1;
  const bool prefixed = kInPrefixedNumbers.has_all(text) && trim(text, "+-").starts_with('0');
  const bool date = text.size() >= 8 && text[4] == '-' && kInDates.has_all(text);
  return number || prefixed || date;
}

}  // namespace rendergate
