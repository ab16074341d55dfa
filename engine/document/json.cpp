#include "engine/document/json.h"

#include <cmath>

#include "engine/base/unicode.h"
#include "engine/go/number.h"

namespace rendergate {

Json& ensure_field(Json& object, std::string_view key) {
  if (!object.is_object()) {
    object = Json::object();
  }
  return object[key];
}

Json::array_t& ensure_list(Json& value) {
  if (!value.is_array()) {
    value = Json::array();
  }
  return value.writable_items();
}

Json* find_writable_field(Json& object, std::string_view key) { return object.contains(key) ? &object[key] : nullptr; }

Json only_fields(const Json& object, std::initializer_list<std::string_view> keys) {
  Json kept = Json::object();
  for (const std::string_view key : keys) {
    if (const Json* value = find_field(object, key)) {
      kept.set(key, *value);
    }
  }
  return kept;
}

void set_fields(Json& to, const Json& from) {
  if (to.is_null()) {
    to = Json::object();
  }
  for (const auto& [key, value] : members_of(from)) {
    to.set(key, value);
  }
}

void merge_fields(Json& to, const Json& from) {
  for (const auto& [key, value] : members_of(from)) {
    if (value.is_object() && field(to, key).is_object()) {
      merge_fields(to[key], value);
    } else {
      to.set(key, value);
    }
  }
}

void apply_merge_patch(Json& target, const Json& patch) {
  if (!patch.is_object()) {
    target = patch;
    return;
  }
  if (!target.is_object()) {
    target = Json::object();
  }
  for (const auto& [key, value] : members_of(patch)) {
    if (value.is_null()) {
      target.erase(key);
    } else {
      apply_merge_patch(target[key], value);
    }
  }
}

Json json_number(double value) {
  constexpr double kIntegerLimit = 9223372036854775808.0;
  constexpr double kExactLimit = 9007199254740992.0;
  if (value != std::trunc(value) || std::abs(value) >= kIntegerLimit) {
    return value;
  }
  if (std::abs(value) <= kExactLimit) {
    return static_cast<std::int64_t>(value);
  }
  return parse_integer(format_float_with_zeros(value)).value_or(0);
}

std::string brief(const Json& value) {
  constexpr std::size_t kLongest = 160;
  const std::string text = to_json_text(value);
  return text.size() <= kLongest ? text : valid_utf8(text.substr(0, kLongest)) + "...";
}

std::string_view type_phrase(const Json& value) {
  if (value.is_structured()) {
    return value.is_object() ? "a map" : "a list";
  }
  if (value.is_string()) {
    return "a string";
  }
  if (value.is_number()) {
    return "a number";
  }
  return value.is_boolean() ? "a boolean" : "null";
}

}  // namespace rendergate
