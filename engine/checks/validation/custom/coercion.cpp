#include "engine/checks/validation/custom/coercion.h"

#include "engine/checks/validation/schema/shapes.h"

namespace rendergate::validation::custom {
namespace {

enum class UnknownFields { pruned, kept };

// What this removes is reported where metadata is decoded.
void prune_metadata(Json& metadata) {
  const ApiShape& shape = api_shape("meta.v1.ObjectMeta");
  if (metadata.is_object()) {
    metadata.writable_members().erase_if([&](const auto& member) { return shape.find(member.first) == nullptr; });
  }
}

class Pruner {
 public:
  void prune(Json& value, const Json& schema, Level level, UnknownFields unknown) {
    const bool was_below_preserved = is_below_preserved_;
    if (is_true(field(schema, kPreservesUnknown))) {
      unknown = UnknownFields::kept;
      is_below_preserved_ = true;
    }
    const std::string& type = text_at(schema, "type");
    if (value.is_array() && (type == "array" || schema.is_null())) {
      const Json& items = field(schema, "items");
      for (std::size_t i = 0; i < value.size(); ++i) {
        path_.push(i);
        prune(value[i], items, level_of(items), unknown);
        path_.pop();
      }
    } else if (value.is_object() && (type == "object" || schema.is_null() || schema.contains("properties"))) {
      prune_members(value.writable_members(), schema, level, unknown);
    }
    is_below_preserved_ = was_below_preserved;
  }

  Violations take_pruned() { return std::move(pruned_); }

 private:
  void prune_members(Json::object_t& members, const Json& schema, Level level, UnknownFields unknown) {
    if (Json* metadata = members.find("metadata"); level == Level::resource && metadata != nullptr) {
      prune_metadata(*metadata);
    }
    const bool takes_any_key = !field(schema, "additionalProperties").is_null();
    members.erase_if([&](auto& member) {
      const std::string& key = member.first;
      const Json& inner = member_schema(schema, key);
      const bool is_declared = !inner.is_null() || takes_any_key;
      if ((level == Level::resource && is_resource_key(key)) || (!is_declared && unknown == UnknownFields::kept)) {
        return false;
      }
      path_.push(key);
      if (is_declared) {
        prune(member.second, inner, level_of(inner), UnknownFields::pruned);
      } else {
        pruned_.push_back({is_below_preserved_ ? Violation::Kind::wrong_value : Violation::Kind::always, path_,
                           schema::unknown_field_message(key, property_names(schema))});
      }
      path_.pop();
      return !is_declared;
    });
  }

  FieldPath path_;
  Violations pruned_;
  bool is_below_preserved_ = false;
};

bool is_unwanted_null(const Json& value, const Json& schema) {
  return value.is_null() && schema.is_object() && !is_true(field(schema, "nullable"));
}

template <typename Visit>
void change_children(Json& value, const Json& schema, Visit visit) {
  if (value.is_object()) {
    for (auto& [key, member] : value.writable_members()) {
      visit(member, member_schema(schema, key));
    }
  } else if (value.is_array()) {
    for (Json& item : value.writable_items()) {
      visit(item, field(schema, "items"));
    }
  }
}

}  // namespace

Violations prune(Json& value, const Json& schema, Level level) {
  Pruner pruner;
  pruner.prune(value, schema, level, UnknownFields::pruned);
  return pruner.take_pruned();
}

void drop_nulls(Json& value, const Json& schema) {
  if (!schema.is_object()) {
    return;
  }
  if (value.is_object()) {
    value.writable_members().erase_if([&](const auto& member) {
      const Json& inner = member_schema(schema, member.first);
      return is_unwanted_null(member.second, inner) && field(inner, "default").is_null();
    });
  }
  change_children(value, schema, drop_nulls);
}

void set_defaults(Json& value, const Json& schema) {
  if (!schema.is_object()) {
    return;
  }
  if (is_unwanted_null(value, schema)) {
    value = field(schema, "default");
  }
  if (value.is_object()) {
    for (const auto& [key, property] : members_at(schema, "properties")) {
      if (const Json& fallback = field(property, "default"); !fallback.is_null() && !value.contains(key)) {
        value.set(key, fallback);
      }
    }
  }
  change_children(value, schema, set_defaults);
}

}  // namespace rendergate::validation::custom
