#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/document/schema.h"

namespace rendergate {

// Finds the elements of a list by what identifies them: their first merge key, or else their whole value.
class ListIndex {
 public:
  // `list_type` may be Type::any(), to find elements by their whole value.
  ListIndex(const Json::array_t& items, const Type& list_type);

  // The first element like this one. A further merge key, such as a port's protocol, counts if both have it.
  std::optional<std::size_t> find(const Json& element) const { return search(element, Among::all); }

  // Finds the first matching element that no earlier call took, and marks it as taken.
  std::optional<std::size_t> take(const Json& element);

  void take_at(std::size_t index) { taken_[index] = true; }
  bool is_taken(std::size_t index) const { return taken_[index]; }

 private:
  enum class Among { all, free };

  // The elements that share one identity.
  struct Alike {
    std::vector<std::size_t> indices;
    mutable std::size_t first_free = 0;
  };

  struct Hash {
    std::size_t operator()(const Json& value) const;
  };

  Json identity(const Json& element) const;
  std::optional<std::size_t> search(const Json& element, Among among) const;

  const Json::array_t& items_;
  const Strings& keys_;
  std::unordered_map<Json, Alike, Hash> by_identity_;
  std::vector<bool> taken_;
};

}  // namespace rendergate
