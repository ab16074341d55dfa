#include "engine/base/version_range.h"

namespace rendergate {
namespace {

// A version of which only the first `given` numbers are written. The others are 0.
struct PartialVersion {
  SemanticVersion lowest;
  std::size_t given = 0;
};

struct VersionConstraint {
  std::string_view sign;
  PartialVersion operand;
};

std::optional<PartialVersion> parse_partial_version(std::string_view text, bool allow_wildcards) {
  text.remove_prefix(text.starts_with('v') ? 1 : 0);
  const std::string_view core = text.substr(0, text.find_first_of("-+"));
  const std::vector<std::string_view> parts = split(core, ".");
  if (parts.size() > 3) {
    return std::nullopt;
  }
  Strings numbers;
  bool open = false;
  for (const std::string_view part : parts) {
    const std::optional<std::int64_t> number = parse_integer(part);
    if (!number && !(allow_wildcards && one_of(part, {"x", "X", "*"}))) {
      return std::nullopt;
    }
    open = open || !number;
    if (!open) {
      numbers.push_back(concat(number.value_or(0)));
    }
  }
  const std::size_t given = numbers.size();
  numbers.resize(3, "0");
  const auto lowest = SemanticVersion::parse(concat(join(numbers, "."), text.substr(core.size())));
  return lowest ? std::optional(PartialVersion{*lowest, given}) : std::nullopt;
}

// Removes the start of `text` up to `end`, and gives it.
std::string_view take_until(std::string_view& text, std::size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(taken.size());
  return taken;
}

// Constraints that must all hold, parted by commas or spaces.
std::optional<std::vector<VersionConstraint>> parse_constraints(std::string_view text) {
  std::vector<VersionConstraint> constraints;
  for (std::string_view rest : split(text, ",")) {
    do {
      rest = trim(rest);
      std::string_view sign = take_until(rest, rest.find_first_not_of("=!<>~^-"));
      if (sign == "-" && rest.starts_with(' ') && !constraints.empty() && constraints.back().sign.empty()) {
        constraints.back().sign = ">=";
        sign = "<=";
      }
      rest = trim(rest);
      const auto operand = parse_partial_version(take_until(rest, rest.find_first_of(" \t\r\n")), true);
      if (!operand || !one_of(sign, {"", "=", "!=", ">", "<", ">=", "=>", "<=", "=<", "~", "~>", "^"})) {
        return std::nullopt;
      }
      constraints.push_back({sign, *operand});
    } while (!rest.empty());
  }
  return constraints;
}

// Compares the first `count` numbers.
std::strong_ordering compare_numbers(const SemanticVersion& left, const SemanticVersion& right, std::size_t count) {
  const auto first = [count](const SemanticVersion& version) {
    std::vector numbers{version.major, version.minor, version.patch};
    numbers.resize(count);
    return numbers;
  };
  return first(left) <=> first(right);
}

bool meets_tilde(const SemanticVersion& version, const PartialVersion& operand) {
  const auto& [lowest, given] = operand;
  const bool any = given == 0 || (given == 3 && std::is_eq(compare_numbers(lowest, {}, 3)));
  return version >= lowest && (any || std::is_eq(compare_numbers(version, lowest, given == 1 ? 1 : 2)));
}

bool meets_caret(const SemanticVersion& version, const PartialVersion& operand) {
  const auto& [lowest, given] = operand;
  std::size_t fixed = 3;
  if (lowest.major > 0 || given == 1) {
    fixed = 1;
  } else if (lowest.minor > 0 || given == 2) {
    fixed = 2;
  }
  return version >= lowest && std::is_eq(compare_numbers(version, lowest, fixed));
}

bool meets_constraint(const SemanticVersion& version, const VersionConstraint& constraint) {
  const auto& [sign, operand] = constraint;
  const auto& [lowest, given] = operand;
  if (one_of(sign, {"", "="})) {
    return given == 3 ? version == lowest : meets_tilde(version, operand);
  }
  if (sign.starts_with('~')) {
    return meets_tilde(version, operand);
  }
  if (sign == "^") {
    return meets_caret(version, operand);
  }
  if (one_of(sign, {"<", ">=", "=>"})) {
    return (version < lowest) == (sign == "<");
  }
  // The library reads a lone wildcard as 0.0.0 here, or as 0.0.x after <=.
  const std::strong_ordering order =
      given == 1 || given == 2 ? compare_numbers(version, lowest, given) : version <=> lowest;
  if (sign == "!=") {
    return std::is_neq(order) || (given == 2 && version.prerelease != lowest.prerelease);
  }
  if (sign == ">") {
    return std::is_gt(order);
  }
  return std::is_lteq(given == 0 ? compare_numbers(version, lowest, 2) : order);
}

}  // namespace

std::optional<SemanticVersion> parse_loose_version(std::string_view text) {
  const auto version = parse_partial_version(text, false);
  return version ? std::optional(version->lowest) : std::nullopt;
}

std::optional<bool> version_in_range(std::string_view version, std::string_view range) {
  const auto parsed = parse_loose_version(version);
  if (!parsed) {
    return std::nullopt;
  }
  bool any = false;
  for (const std::string_view alternative : split(range, "||")) {
    const auto constraints = parse_constraints(alternative);
    if (!constraints) {
      return std::nullopt;
    }
    bool eligible = parsed->prerelease.empty();
    bool all = true;
    for (const VersionConstraint& constraint : *constraints) {
      eligible = eligible || !constraint.operand.lowest.prerelease.empty();
      all = all && meets_constraint(*parsed, constraint);
    }
    any = any || (eligible && all);
  }
  return any;
}

std::optional<std::string> newest_in_range(const Strings& versions, std::string_view range) {
  std::optional<std::string> newest;
  for (const std::string& version : versions) {
    if (version_in_range(version, range).value_or(false) &&
        (!newest || parse_loose_version(version) > parse_loose_version(*newest))) {
      newest = version;
    }
  }
  return newest;
}

}  // namespace rendergate
