#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/document/json_value.h"

namespace rendergate {

namespace detail {
inline const Json kNullJson;
inline const std::string kNoText;
inline const Json::array_t kNoItems;
inline const Json::object_t kNoMembers;
}  // namespace detail

// These read manifests that nobody has checked, so they never throw: what is absent or of another type reads as empty.
// They are always inlined, so that the compiler does a search's work on the key.

inline const Json& null_json() { return detail::kNullJson; }

[[gnu::always_inline]] inline const Json* find_field(const Json& object, std::string_view key) {
  return object.is_object() ? object.if_members()->find(key) : nullptr;
}

[[gnu::always_inline]] inline const Json& field(const Json& object, std::string_view key) {
  const Json* found = find_field(object, key);
  return found != nullptr ? *found : null_json();
}

template <typename... Keys>
[[gnu::always_inline]] inline const Json& field(const Json& object, std::string_view first, std::string_view second,
                                                const Keys&... rest) {
  return field(field(object, first), second, rest...);
}

inline const std::string& text_of(const Json& value) { return value.is_string() ? *value.if_text() : detail::kNoText; }

inline const Json::array_t& items_of(const Json& value) {
  return value.is_array() ? *value.if_items() : detail::kNoItems;
}

inline const Json::object_t& members_of(const Json& value) {
  return value.is_object() ? *value.if_members() : detail::kNoMembers;
}

inline bool is_true(const Json& value) { return value.is_boolean() && value.get<bool>(); }
inline bool is_false(const Json& value) { return value.is_boolean() && !value.get<bool>(); }

inline std::int64_t integer_of(const Json& value, std::int64_t fallback = 0) {
  return value.is_number_integer() ? value.get<std::int64_t>() : fallback;
}

template <typename... Keys>
[[gnu::always_inline]] inline const std::string& text_at(const Json& object, const Keys&... keys) {
  return text_of(field(object, keys...));
}

template <typename... Keys>
[[gnu::always_inline]] inline const Json::array_t& items_at(const Json& object, const Keys&... keys) {
  return items_of(field(object, keys...));
}

template <typename... Keys>
[[gnu::always_inline]] inline const Json::object_t& members_at(const Json& object, const Keys&... keys) {
  return members_of(field(object, keys...));
}

// Whether an element of a list, or a value of a map, passes the test.
template <typename Test>
bool any_child(const Json& value, Test test) {
  return std::ranges::any_of(items_of(value), test) ||
         std::ranges::any_of(members_of(value), test, &Json::object_t::value_type::second);
}

template <typename Visit>
void for_each_child(const Json& value, Visit visit) {
  std::ranges::for_each(items_of(value), visit);
  std::ranges::for_each(members_of(value), visit, &Json::object_t::value_type::second);
}

// Visits each member with its key, or each element with its index as text.
template <typename Visit>
void for_each_named_child(const Json& value, Visit visit) {
  for (std::size_t i = 0; i < items_of(value).size(); ++i) {
    visit(std::to_string(i), value[i]);
  }
  for (const auto& [key, member] : members_of(value)) {
    visit(key, member);
  }
}

template <typename Change>
void change_each_child(Json& value, Change change) {
  if (value.is_array()) {
    std::ranges::for_each(value.writable_items(), change);
  } else if (value.is_object()) {
    std::ranges::for_each(value.writable_members(), change, &Json::object_t::value_type::second);
  }
}

// The member to write to. Whatever `object` held becomes a map first.
Json& ensure_field(Json& object, std::string_view key);

template <typename... Keys>
Json& ensure_field(Json& object, std::string_view first, std::string_view second, const Keys&... rest) {
  return ensure_field(ensure_field(object, first), second, rest...);
}

// The list to write to. Whatever else `value` held becomes an empty list first.
Json::array_t& ensure_list(Json& value);

// The member to write to, or null if there is none.
Json* find_writable_field(Json& object, std::string_view key);

// A map of those of the keys that the object has.
Json only_fields(const Json& object, std::initializer_list<std::string_view> keys);

// Sets each member of `from` in `to`.
void set_fields(Json& to, const Json& from);

// The same, but a map merges into a map that is there.
void merge_fields(Json& to, const Json& from);

// RFC 7386: maps merge, null removes a member, and anything else replaces.
void apply_merge_patch(Json& target, const Json& patch);

// A whole number is stored as an integer, as it is after a trip through Go's JSON.
Json json_number(double value);

// Compact JSON, or indented by `indent` spaces. Bytes that are not UTF-8 are replaced.
std::string to_json_text(const Json& value, int indent = -1);

// JSON for a message: one line, cut short if it is long.
std::string brief(const Json& value);

// "a map", "a list", "a string", "a number", "a boolean" or "null".
std::string_view type_phrase(const Json& value);

}  // namespace rendergate
