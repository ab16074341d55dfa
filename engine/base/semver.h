#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/base/text.h"

namespace rendergate {

// A version by Semantic Versioning 2.0.0. Build metadata is checked and dropped, since it has no part in comparison.
struct SemanticVersion {
  std::int64_t major = 0;
  std::int64_t minor = 0;
  std::int64_t patch = 0;
  Strings prerelease;

  // Strict: three numbers, no "v" and no leading zeros.
  static std::optional<SemanticVersion> parse(std::string_view text);

  bool operator==(const SemanticVersion& other) const = default;
  std::strong_ordering operator<=>(const SemanticVersion& other) const;
};

// A range as blang/semver writes it: ">=1.2.0 <2.0.0 || 3.x !3.1.4". Nothing if it is no range.
std::optional<bool> is_in_range(const SemanticVersion& version, std::string_view range);

}  // namespace rendergate
