#include "engine/document/prefetch.h"

#include <array>
#include <span>

namespace rendergate {
namespace {

// The entries of a map that was read from a file lie one after another. For any other this is a harmless guess.
void prefetch_children(const Json& parent) {
  constexpr std::size_t kEntryBytes = 64;
  constexpr std::size_t kMostEntries = 12;
  const Json::object_t& members = members_of(parent);
  for (std::size_t i = 0; i < std::min(members.size(), kMostEntries); ++i) {
    __builtin_prefetch(reinterpret_cast<const char*>(&*members.begin()) + i * kEntryBytes);
  }
  __builtin_prefetch(items_of(parent).data());
}

}  // namespace

void prefetch(const Json& document) {
  // More would push the first parts out of the cache again.
  constexpr std::size_t kMostParents = 256;
  std::array<const Json*, kMostParents> parents;
  std::size_t count = 0;
  const auto ask_for = [&](const Json& part) {
    if (part.is_string()) {
      __builtin_prefetch(part.if_text());
    } else if (part.is_structured() && count < parents.size()) {
      __builtin_prefetch(part.is_object() ? static_cast<const void*>(part.if_members()) : part.if_items());
      parents[count++] = &part;
    }
  };
  ask_for(document);
  for (std::size_t done = 0; done < count;) {
    const auto level = std::span(parents).subspan(done, count - done);
    done = count;
    for (const Json* parent : level) {
      prefetch_children(*parent);
    }
    for (const Json* parent : level) {
      for_each_child(*parent, ask_for);
    }
  }
}

}  // namespace rendergate
