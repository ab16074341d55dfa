#include "engine/kube/api/defaults.h"

#include "engine/kube/api/api_types.h"
#include "engine/kube/object/quantity.h"

namespace rendergate {
namespace {

using Form = Type::Form;

bool is_omitted(const Json& value, const FieldType& field_type) {
  if (value.is_null() || field_type.keeps_zero) {
    return value.is_null();
  }
  switch (field_type.type->form) {
    case Form::string:
    case Form::boolean:
    case Form::integer:
    case Form::int_or_string:
      return value.is_string() ? text_of(value).empty() : is_false(value) || integer_of(value, 1) == 0;
    case Form::list:
    case Form::map:
      return value.is_structured() && value.empty();
    default:
      return false;
  }
}

Json canonical_quantity(const Json& value) {
  constexpr std::int64_t kMilli = 1'000'000;
  const auto quantity = Quantity::from_json(value);
  if (!quantity) {
    return value;
  }
  std::string canonical = quantity->rounded_up(kMilli).to_string();
  return canonical == text_of(value) ? value : Json(std::move(canonical));
}

void default_member(Json& map, std::string_view key, const Json& member, const Type& type) {
  if (!member.is_structured() && !member.is_null() && type.form != Form::quantity) {
    return;
  }
  if (Json defaulted = with_defaults(member, type); !defaulted.is_copy_of(member)) {
    map.set(key, std::move(defaulted));
  }
}

Json defaulted_map(const Json& map, const Type& element) {
  Json defaulted = map;
  for (const auto& [key, member] : members_of(map)) {
    default_member(defaulted, key, member, element);
  }
  return defaulted;
}

Json defaulted_list(const Json& list, const Type& element) {
  Json::array_t items;
  items.reserve(list.size());
  for (const Json& item : items_of(list)) {
    items.push_back(with_defaults(item, element));
  }
  return std::ranges::equal(items, items_of(list), &Json::is_copy_of) ? list : Json(std::move(items));
}

Json defaulted_object(const Json& object, const Type& type) {
  Json defaulted = object.is_null() ? Json::object() : object;
  // The members and the type's fields are both sorted, so each search goes on from the last field that was found.
  auto last_found = type.fields.begin();
  for (const auto& member : members_of(object)) {
    const auto& [key, value] = member;
    const auto known = std::find_if(last_found, type.fields.end(),
                                    [&](const auto& each) { return is_same_text(each.first, member.first); });
    const bool is_known = known != type.fields.end();
    last_found = is_known ? known : last_found;
    if (is_known ? is_omitted(value, known->second) : value.is_null()) {
      defaulted.erase(key);
    } else if (is_known) {
      default_member(defaulted, key, value, *known->second.type);
    }
  }
  for (const auto& [key, fallback] : type.defaults) {
    if (!defaulted.contains(key)) {
      defaulted.set(key, fallback.is_object() ? with_defaults(fallback, type.member(key)) : fallback);
    }
  }
  if (type.set_computed_defaults != nullptr) {
    type.set_computed_defaults(defaulted);
  }
  return defaulted;
}

}  // namespace

// Writes only where a default or a canonical form changes something, so the rest stays shared with the original.
Json with_defaults(const Json& value, const Type& type) {
  if (type.form == Form::object && (value.is_object() || value.is_null())) {
    return defaulted_object(value, type);
  }
  if (type.form == Form::list && value.is_array()) {
    return defaulted_list(value, *type.element);
  }
  if (type.form == Form::map && value.is_object()) {
    return defaulted_map(value, *type.element);
  }
  if (type.form == Form::quantity) {
    return value.is_null() ? Json("0") : canonical_quantity(value);
  }
  return type.form == Form::string && value.is_null() ? Json("") : value;
}

Json as_served(const Json& object, std::string_view namespace_name) {
  Json served = with_defaults(object, api_type(group_kind_of(object)));
  Json& metadata = ensure_field(served, "metadata");
  if (namespace_name.empty()) {
    metadata.erase("namespace");
  } else {
    ensure_field(metadata, "namespace") = namespace_name;
  }
  return served;
}

}  // namespace rendergate
