#include "plugin/render/expansion.h"

#include "engine/base/error.h"

namespace rendergate {

std::size_t memory_held_by(const Json& value) {
  constexpr std::size_t kBytesPerNode = 64;
  std::size_t bytes = kBytesPerNode + text_of(value).size();
  for (const Json& item : items_of(value)) {
    bytes += memory_held_by(item);
  }
  for (const auto& [key, member] : members_of(value)) {
    bytes += kBytesPerNode + key.size() + memory_held_by(member);
  }
  return bytes;
}

void Expansion::require_within_limit(std::size_t bytes) {
  if (bytes > kMostBytes) {
    throw Error(concat("over the expansion limit of ", kMostBytes >> 20U, " MiB"));
  }
}

}  // namespace rendergate
