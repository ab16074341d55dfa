#include "engine/document/json_pool.h"

namespace rendergate {
namespace {

std::size_t mixed(std::size_t hash, std::size_t part) {
  constexpr std::size_t kLargeOddNumber = 0x9E3779B97F4A7C15U;
  return (hash + part + 1) * kLargeOddNumber;
}

// The same for copies that still share.
std::size_t identity_of(const Json& value) {
  const std::hash<const void*> address;
  return address(value.if_text()) + address(value.if_items()) + address(value.if_members()) +
         static_cast<std::size_t>(value.is_boolean() ? value.get<int>() : integer_of(value));
}

}  // namespace

Json& JsonPool::slot(std::size_t hash) {
  constexpr std::size_t kMostKept = 4096;
  if (recent_.size() >= kMostKept) {
    recent_.clear();
  }
  return recent_[hash];
}

Json JsonPool::text(std::string_view text) {
  Json& known = slot(std::hash<std::string_view>()(text));
  if (!known.is_string() || !is_same_text(text_of(known), text)) {
    known = text;
  }
  return known;
}

Json JsonPool::list(std::span<Json> items) {
  std::size_t hash = 1;
  for (const Json& item : items) {
    hash = mixed(hash, identity_of(item));
  }
  Json& known = slot(hash);
  if (!known.is_array() || !std::ranges::equal(items_of(known), items, &Json::is_copy_of)) {
    known = Json::array_t(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()));
  }
  return known;
}

Json JsonPool::map(std::span<Member> members) {
  std::size_t hash = 0;
  for (const auto& [key, value] : members) {
    hash = mixed(mixed(hash, key.size()), identity_of(value));
  }
  const auto is_same_member = [](const Json::object_t::value_type& left, const Member& right) {
    return is_same_text(left.first, right.first) && left.second.is_copy_of(right.second);
  };
  Json& known = slot(hash);
  if (!known.is_object() || !std::ranges::equal(members_of(known), members, is_same_member)) {
    Json::object_t made;
    for (auto& [key, value] : members) {
      made.add(key, std::move(value));
    }
    known = std::move(made);
  }
  return known;
}

}  // namespace rendergate
