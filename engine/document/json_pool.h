#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "engine/document/json.h"

namespace rendergate {

// Makes values, and gives a copy of a recent one that is equal. Manifests repeat their labels, probes and limits, which
// are then held once and stay in the processor's cache. Lists and maps are found again only if their children came from
// the pool. It is for one thread.
class JsonPool {
 public:
  using Member = std::pair<std::string_view, Json>;

  Json text(std::string_view text);

  // These may move from their arguments. The members must be sorted by key, with no key twice.
  Json list(std::span<Json> items);
  Json map(std::span<Member> members);

 private:
  // The last value that was made with this hash, or null.
  Json& slot(std::size_t hash);

  std::unordered_map<std::size_t, Json> recent_;
};

}  // namespace rendergate
