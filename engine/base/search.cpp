#include "engine/base/search.h"

#include <cstring>

namespace rendergate {

std::size_t find_bytes(std::string_view text, std::string_view part, std::size_t from) {
  // For a short part the plain search is the quicker.
  constexpr std::size_t kShortPart = 8;
  if (part.size() <= kShortPart || part.size() > text.size()) {
    return text.find(part, from);
  }
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

}  // namespace rendergate
