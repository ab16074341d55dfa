#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/text.h"

namespace rendergate {

// As Go's path.Clean: "a//b/../c/" is "a/c", and "" is ".".
inline std::string clean_path(std::string_view path) {
  const bool rooted = path.starts_with('/');
  std::vector<std::string_view> kept;
  for (const std::string_view part : split(path, "/")) {
    if (part == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (!part.empty() && part != "." && (part != ".." || !rooted)) {
      kept.push_back(part);
    }
  }
  return kept.empty() && !rooted ? "." : concat(rooted ? "/" : "", join(kept, "/"));
}

}  // namespace rendergate
