#include "engine/kube/defaults.h"

#include "engine/kube/api_types.h"
#include "engine/kube/computed_defaults.h"
#include "engine/kube/quantity.h"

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
  return quantity ? Json(quantity->rounded_up(kMilli).to_string()) : value;
}

Json object_with_defaults(const Json& value, const Type& type) {
  Json out = Json::object();
  auto& members = out.get_ref<Json::object_t&>();
  // Both are sorted, so one pass pairs the fields with their types.
  auto known = type.fields.begin();
  const auto add_fallbacks_before = [&](const std::string* key) {
    for (; known != type.fields.end() && (key == nullptr || known->first < *key); ++known) {
      if (!known->second.fallback.is_null()) {
        members.try_emplace(members.end(), known->first, with_defaults(known->second.fallback, *known->second.type));
      }
    }
  };
  for (const auto& [key, member] : members_of(value)) {
    add_fallbacks_before(&key);
    if (known == type.fields.end() || known->first != key) {
      if (!member.is_null()) {
        members.emplace_hint(members.end(), key, member);
      }
    } else if (!is_omitted(member, known->second)) {
      members.emplace_hint(members.end(), key, with_defaults(member, *known->second.type));
      ++known;
    }
  }
  add_fallbacks_before(nullptr);
  set_computed_defaults(out, type.name);
  return out;
}

}  // namespace

Json with_defaults(const Json& value, const Type& type) {
  if (type.form == Form::object && (value.is_object() || value.is_null())) {
    return object_with_defaults(value, type);
  }
  if (type.form == Form::list && value.is_array()) {
    Json::array_t items;
    items.reserve(value.size());
    for (const Json& item : items_of(value)) {
      items.push_back(with_defaults(item, *type.element));
    }
    return items;
  }
  if (type.form == Form::map && value.is_object()) {
    Json::object_t members;
    for (const auto& [key, member] : members_of(value)) {
      members.emplace_hint(members.end(), key, with_defaults(member, *type.element));
    }
    return members;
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
    erase_field(metadata, "namespace");
  } else {
    ensure_field(metadata, "namespace") = namespace_name;
  }
  return served;
}

}  // namespace rendergate
