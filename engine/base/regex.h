#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/error.h"

namespace re2 {
class RE2;
}

namespace rendergate {

// The message gives the cause and not the pattern, which may be a Secret's value.
class RegexError : public Error {
 public:
  using Error::Error;
};

// A regular expression as Go's regexp has it. Cheap to copy, and safe to use from several threads.
class Regex {
 public:
  // The whole match, then each group. They point into the text; a group that took no part has null data.
  using Match = std::vector<std::string_view>;

  // Takes the compiled form from a bounded cache if it is there. Throws RegexError.
  explicit Regex(std::string_view pattern);

  bool found_in(std::string_view text) const;

  // Matches that do not overlap, from the left. An empty one right after another does not count.
  std::vector<Match> find_all(std::string_view text, std::size_t most = std::numeric_limits<std::size_t>::max()) const;

  // In `replacement`, $1, ${1}, $name and ${name} stand for groups, and $$ for a dollar.
  std::string replace_all(std::string_view text, std::string_view replacement) const;
  std::string replace_all_literal(std::string_view text, std::string_view replacement) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace rendergate
