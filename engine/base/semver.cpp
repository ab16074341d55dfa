#include "engine/base/semver.h"

#include <limits>
#include <tuple>

namespace rendergate {
namespace {

bool is_numeric_identifier(std::string_view text) { return std::ranges::all_of(text, is_digit); }

bool is_version_identifier(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c) || c == '-'; });
}

std::optional<std::int64_t> version_number(std::string_view text) {
  return is_numeric_identifier(text) && (text == "0" || !text.starts_with('0')) ? parse_integer(text) : std::nullopt;
}

std::strong_ordering compare_identifiers(const std::string& left, const std::string& right) {
  const auto rank = [](const std::string& text) {
    return is_numeric_identifier(text) ? text.size() : std::numeric_limits<std::size_t>::max();
  };
  return rank(left) == rank(right) ? left <=> right : rank(left) <=> rank(right);
}

// `below` and `above` say on which side of the operand the version lies.
std::optional<bool> apply_range_operator(std::string_view sign, bool below, bool above) {
  if (one_of(sign, {"", "=", "=="})) {
    return !below && !above;
  }
  if (one_of(sign, {"!", "!="})) {
    return below || above;
  }
  if (one_of(sign, {"<", ">="})) {
    return below == (sign == "<");
  }
  if (one_of(sign, {">", "<="})) {
    return above == (sign == ">");
  }
  return std::nullopt;
}

std::optional<bool> meets_wildcard(const SemanticVersion& version, std::string_view sign, std::string_view operand) {
  std::string lowest(operand);
  for (const std::string_view wildcard : {".x.x", ".x"}) {
    if (const std::size_t at = lowest.find(wildcard); at != std::string::npos) {
      lowest.replace(at, wildcard.size(), wildcard == ".x" ? ".0" : ".x");
    }
  }
  const auto first = SemanticVersion::parse(split(lowest, ".").size() == 2 ? lowest + ".0" : lowest);
  if (!first || std::max(first->major, first->minor) == std::numeric_limits<std::int64_t>::max()) {
    return std::nullopt;
  }
  if (one_of(sign, {"<", ">="})) {
    return apply_range_operator(sign, version < *first, false);
  }
  if (!operand.ends_with(".x")) {
    return std::nullopt;
  }
  // The library takes 1.x.x for 1.0.x, and has no version meet !1.x.
  SemanticVersion past = *first;
  ++(split(operand, ".").size() == 2 ? past.major : past.minor);
  return !one_of(sign, {"!", "!="}) &&
         apply_range_operator(sign, version < *first, version >= past).value_or(version == *first);
}

std::optional<bool> meets_comparison(const SemanticVersion& version, std::string_view comparison) {
  const std::string_view sign = comparison.substr(0, comparison.find_first_of("0123456789"));
  const std::string_view operand = comparison.substr(sign.size());
  if (contains(comparison, 'x')) {
    return meets_wildcard(version, sign, operand);
  }
  const auto bound = SemanticVersion::parse(operand);
  return bound ? apply_range_operator(sign, (version < *bound), (version > *bound)) : std::nullopt;
}

// A space after an operator does not end a word. The library drops words of one character.
Strings range_words(std::string_view range) {
  Strings words(1);
  for (const char c : range) {
    if (c != ' ') {
      words.back() += c;
    } else if (!words.back().empty() && !contains(std::string_view("<>="), words.back().back())) {
      words.emplace_back();
    }
  }
  std::erase_if(words, [](const std::string& word) { return word.size() < 2; });
  return words;
}

}  // namespace

std::optional<SemanticVersion> SemanticVersion::parse(std::string_view text) {
  if (const std::size_t plus = text.find('+'); plus != std::string_view::npos) {
    if (!std::ranges::all_of(split(text.substr(plus + 1), "."), is_version_identifier)) {
      return std::nullopt;
    }
    text = text.substr(0, plus);
  }
  Strings prerelease;
  if (const std::size_t dash = text.find('-'); dash != std::string_view::npos) {
    for (const std::string_view part : split(text.substr(dash + 1), ".")) {
      if (!is_version_identifier(part) || (is_numeric_identifier(part) && !version_number(part))) {
        return std::nullopt;
      }
      prerelease.emplace_back(part);
    }
    text = text.substr(0, dash);
  }
  std::vector<std::int64_t> numbers;
  for (const std::string_view part : split(text, ".")) {
    numbers.push_back(version_number(part).value_or(-1));
  }
  if (numbers.size() != 3 || contains(numbers, -1)) {
    return std::nullopt;
  }
  return SemanticVersion{numbers[0], numbers[1], numbers[2], std::move(prerelease)};
}

std::strong_ordering SemanticVersion::operator<=>(const SemanticVersion& other) const {
  const auto release = [](const SemanticVersion& version) {
    return std::tuple(version.major, version.minor, version.patch, version.prerelease.empty());
  };
  if (release(*this) != release(other)) {
    return release(*this) <=> release(other);
  }
  return std::lexicographical_compare_three_way(prerelease.begin(), prerelease.end(), other.prerelease.begin(),
                                                other.prerelease.end(), compare_identifiers);
}

std::optional<bool> is_in_range(const SemanticVersion& version, std::string_view range) {
  Strings words = range_words(range);
  words.emplace_back("||");
  bool any = false;
  std::optional<bool> all;
  for (const std::string& word : words) {
    const std::optional<bool> met = word == "||" ? all : meets_comparison(version, word);
    if (!met) {
      return std::nullopt;
    }
    if (word == "||") {
      any = any || *met;
      all.reset();
    } else {
      all = all.value_or(true) && *met;
    }
  }
  return any;
}

}  // namespace rendergate
