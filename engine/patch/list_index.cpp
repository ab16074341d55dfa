#include "engine/patch/list_index.h"

namespace rendergate {

ListIndex::ListIndex(const Json::array_t& items, const Type& list_type)
    : items_(items), keys_(list_type.merge_keys), taken_(items.size()) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    by_identity_[identity(items[i])].indices.push_back(i);
  }
}

std::size_t ListIndex::Hash::operator()(const Json& value) const {
  if (!value.is_structured()) {
    return value.is_string() ? std::hash<std::string>()(text_of(value)) : std::hash<double>()(value.get<double>());
  }
  std::size_t hash = 0;
  const auto mix = [&](std::size_t part) { hash = hash * 31 + part; };
  for (const Json& item : items_of(value)) {
    mix((*this)(item));
  }
  for (const auto& [key, member] : members_of(value)) {
    mix(std::hash<std::string>()(key));
    mix((*this)(member));
  }
  return hash;
}

Json ListIndex::identity(const Json& element) const {
  const Json& value = keys_.empty() ? element : field(element, keys_.front());
  return value.is_string() || value.is_structured() ? value : Json(to_json_text(value));
}

std::optional<std::size_t> ListIndex::search(const Json& element, Among among) const {
  const bool only_free = among == Among::free;
  const auto found = by_identity_.find(identity(element));
  if (found == by_identity_.end()) {
    return std::nullopt;
  }
  const auto& [indices, first_free] = found->second;
  while (first_free < indices.size() && taken_[indices[first_free]]) {
    ++first_free;
  }
  for (std::size_t i = only_free ? first_free : 0; i < indices.size(); ++i) {
    const Json& candidate = items_[indices[i]];
    const auto agrees = [&](const std::string& key) {
      return field(element, key).is_null() || field(candidate, key).is_null() ||
             field(element, key) == field(candidate, key);
    };
    if (!(only_free && taken_[indices[i]]) && (keys_.empty() || std::all_of(keys_.begin() + 1, keys_.end(), agrees))) {
      return indices[i];
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> ListIndex::take(const Json& element) {
  const auto index = search(element, Among::free);
  if (index) {
    take_at(*index);
  }
  return index;
}

}  // namespace rendergate
