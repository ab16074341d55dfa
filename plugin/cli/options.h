#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace rendergate {

struct Option {
  std::string_view name;

  // What help calls the value: "FILE". Empty for a flag.
  std::string_view value;
  std::string_view help;
  bool repeatable = false;

  // The short form, if any.
  char letter = 0;

  // The values that a shell offers, separated by "|".
  std::string_view choices;
};

using Options = std::vector<Option>;

// A mistake on the command line.
class UsageError : public Error {
 public:
  using Error::Error;
};

struct Arguments {
  // By long name. A flag has no values.
  std::map<std::string, Strings, std::less<>> options;
  Strings operands;

  bool has(std::string_view name) const { return options.contains(name); }
  Strings values(std::string_view name) const;
  std::string value(std::string_view name, std::string_view fallback = "") const;
};

// Options are never abbreviated. Throws UsageError, with a suggestion for a mistyped one.
Arguments parse_arguments(const Strings& words, const Options& options);

}  // namespace rendergate
