#include "engine/kube/api/defaults.h"

#include "engine/kube/api/api_types.h"
#include "engine/kube/api/computed_defaults.h"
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

// Writes only where a default or a canonical form changes something, so the rest stays shared with the original.
class Defaulter {
 public:
  explicit Defaulter(const Json* left_out) : left_out_(left_out) {}

  Json copy(const Json& value, const Type& type) const {
    if (type.form == Form::object && (value.is_object() || value.is_null())) {
      return copy_object(value, type);
    }
    if (type.form == Form::list && value.is_array()) {
      return copy_list(value, *type.element);
    }
    if (type.form == Form::map && value.is_object()) {
      Json map = value;
      for (const auto& [key, member] : members_of(value)) {
        default_member(map, key, member, *type.element);
      }
      return map;
    }
    if (type.form == Form::quantity) {
      return value.is_null() ? Json("0") : canonical_quantity(value);
    }
    return type.form == Form::string && value.is_null() ? Json("") : value;
  }

 private:
  static bool stays(const Json& value, const Type& type) {
    return !value.is_structured() && !value.is_null() && type.form != Form::quantity;
  }

  void default_member(Json& map, std::string_view key, const Json& member, const Type& type) const {
    if (stays(member, type)) {
      return;
    }
    if (Json defaulted = copy(member, type); !defaulted.is_copy_of(member)) {
      map.set(key, std::move(defaulted));
    }
  }

  Json copy_list(const Json& list, const Type& element) const {
    Json::array_t items;
    items.reserve(list.size());
    for (const Json& item : items_of(list)) {
      items.push_back(copy(item, element));
    }
    return std::ranges::equal(items, items_of(list), &Json::is_copy_of) ? list : Json(std::move(items));
  }

  Json copy_object(const Json& value, const Type& type) const {
    Json object = value.is_null() ? Json::object() : value;
    std::string_view left_out_key;
    for (const auto& [key, member] : members_of(value)) {
      const FieldType* known = type.fields.find(key);
      if (&member == left_out_) {
        left_out_key = key;
        object.erase(key);
      } else if (known == nullptr ? member.is_null() : is_omitted(member, *known)) {
        object.erase(key);
      } else if (known != nullptr) {
        default_member(object, key, member, *known->type);
      }
    }
    for (const auto& [key, known] : type.fields) {
      if (!known.fallback.is_null() && !object.contains(key) && key != left_out_key) {
        object.set(key, copy(known.fallback, *known.type));
      }
    }
    set_computed_defaults(object, type.name);
    return object;
  }

  const Json* left_out_;
};

}  // namespace

Json with_defaults(const Json& value, const Type& type) { return Defaulter(nullptr).copy(value, type); }

Json as_served(const Json& object, std::string_view namespace_name, const Json* left_out) {
  Json served = Defaulter(left_out).copy(object, api_type(group_kind_of(object)));
  Json& metadata = ensure_field(served, "metadata");
  if (namespace_name.empty()) {
    metadata.erase("namespace");
  } else {
    ensure_field(metadata, "namespace") = namespace_name;
  }
  return served;
}

}  // namespace rendergate
