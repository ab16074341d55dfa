#include "engine/kube/object/names.h"

#include "engine/base/text.h"

namespace rendergate {
namespace {

constexpr std::size_t kLongestNamePart = 63;
constexpr std::size_t kLongestSubdomain = 253;

constexpr CharacterSet kInsideDnsLabel = kLowerCaseAndDigits + "-";
constexpr CharacterSet kInsideLabelValue = kLettersAndDigits + "-_.";

bool is_spelled_with(std::string_view name, const CharacterSet& at_ends, const CharacterSet& inside) {
  return !name.empty() && at_ends.has(name.front()) && at_ends.has(name.back()) && inside.has_all(name);
}

bool is_spelled_as_dns_label(std::string_view name) {
  return is_spelled_with(name, kLowerCaseAndDigits, kInsideDnsLabel);
}

bool is_spelled_as_subdomain(std::string_view name) {
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
    if (!is_spelled_as_dns_label(name.substr(0, dot))) {
      return false;
    }
    name.remove_prefix(dot + 1);
  }
  return is_spelled_as_dns_label(name);
}

NameProblem length_or_spelling_problem(std::string_view name, std::size_t longest, bool well_spelled,
                                       std::string_view rule) {
  if (name.size() > longest) {
    return concat("must be at most ", longest, " characters");
  }
  return well_spelled ? NameProblem() : std::string(rule);
}

}  // namespace

NameProblem dns_label_problem(std::string_view name) {
  return length_or_spelling_problem(name, kLongestNamePart, is_spelled_as_dns_label(name),
                                    "must be lower-case letters and digits, with '-' only between them");
}

NameProblem dns_1035_label_problem(std::string_view name) {
  return !name.empty() && is_digit(name.front()) ? "must start with a letter" : dns_label_problem(name);
}

NameProblem dns_subdomain_problem(std::string_view name) {
  return length_or_spelling_problem(name, kLongestSubdomain, is_spelled_as_subdomain(name),
                                    "must be lower-case letters and digits, with '-' or '.' only between them");
}

NameProblem qualified_name_problem(std::string_view name) {
  if (const std::size_t slash = name.find('/'); slash != std::string_view::npos) {
    if (const NameProblem problem = dns_subdomain_problem(name.substr(0, slash))) {
      return "has a prefix that " + *problem;
    }
    name.remove_prefix(slash + 1);
  }
  return name.empty() ? "must have a name" : label_value_problem(name);
}

NameProblem label_value_problem(std::string_view value) {
  return length_or_spelling_problem(value, kLongestNamePart,
                                    value.empty() || is_spelled_with(value, kLettersAndDigits, kInsideLabelValue),
                                    "must be letters and digits, with '-', '_' or '.' only between them");
}

}  // namespace rendergate
