#pragma once

#include <string>
#include <string_view>

#include "engine/base/text.h"

namespace rendergate {

// A key as Helm and kustomize match it with a field: in any case, and with the long s and the Kelvin sign as letters.
inline std::string folded_key(std::string_view key) {
  return ascii_lower(replace_all(replace_all(key, "\u017F", "s"), "\u212A", "k"));
}

}  // namespace rendergate
