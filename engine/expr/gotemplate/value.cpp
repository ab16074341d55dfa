#include "engine/expr/gotemplate/value.h"

#include <array>
#include <cmath>

#include "engine/base/error.h"

namespace rendergate::gotemplate {

Value::Value(List items) : held_(std::make_shared<const List>(std::move(items))) {}
Value::Value(Entries entries) : held_(std::make_shared<Dict>(Dict{std::move(entries)})) {}

void Value::require(Type wanted, std::string_view name) const {
  if (!is(wanted)) {
    throw Error(concat("expected ", name, ", got ", is(Type::nil) ? "no value" : type_name()));
  }
}

bool Value::boolean() const {
  require(Type::boolean, "bool");
  return std::get<bool>(held_);
}

std::int64_t Value::integer() const {
  require(Type::integer, "int");
  return std::get<std::int64_t>(held_);
}

double Value::real() const {
  require(Type::real, "float64");
  return std::get<double>(held_);
}

const std::string& Value::text() const {
  require(Type::text, "string");
  return *std::get<std::shared_ptr<const std::string>>(held_);
}

const List& Value::list() const {
  require(Type::list, "a list");
  return *std::get<std::shared_ptr<const List>>(held_);
}

Dict& Value::dict() const {
  require(Type::dict, "a map");
  return *std::get<std::shared_ptr<Dict>>(held_);
}

bool Value::truthy() const {
  switch (type()) {
    case Type::boolean:
      return boolean();
    case Type::integer:
      return integer() != 0;
    case Type::real:
      return real() != 0;
    case Type::text:
      return !text().empty();
    case Type::list:
      return !list().empty();
    case Type::dict:
      return !dict().entries.empty();
    default:
      return false;
  }
}

std::string_view Value::type_name() const {
  static constexpr std::array<std::string_view, 7> kNames = {
      "<nil>", "bool", "int", "float64", "string", "[]interface {}", "map[string]interface {}"};
  return is(Type::dict) && dict().holds_only_strings ? "map[string]string" : kNames.at(held_.index());
}

bool Value::operator==(const Value& other) const {
  if (type() != other.type()) {
    return false;
  }
  switch (type()) {
    case Type::text:
      return text() == other.text();
    case Type::list:
      return list() == other.list();
    case Type::dict:
      return dict().entries == other.dict().entries;
    default:
      return held_ == other.held_;
  }
}

const Value* Dict::find(std::string_view key) const {
  const auto found = entries.find(key);
  return found == entries.end() ? nullptr : &found->second;
}

Value value_from_json(const Json& json) {
  if (json.is_object()) {
    Entries entries;
    for (const auto& [key, member] : members_of(json)) {
      entries.emplace(key, value_from_json(member));
    }
    return entries;
  }
  if (json.is_array()) {
    List items;
    for (const Json& item : items_of(json)) {
      items.push_back(value_from_json(item));
    }
    return items;
  }
  if (json.is_number()) {
    return json.get<double>();
  }
  if (json.is_boolean()) {
    return json.get<bool>();
  }
  return json.is_string() ? Value(text_of(json)) : Value();
}

Json value_to_json(const Value& value) {
  switch (value.type()) {
    case Type::boolean:
      return value.boolean();
    case Type::integer:
      return value.integer();
    case Type::real:
      if (!std::isfinite(value.real())) {
        throw Error("JSON cannot hold a number that is not finite");
      }
      return json_number(value.real());
    case Type::text:
      return value.text();
    case Type::list: {
      Json items = Json::array();
      for (const Value& item : value.list()) {
        items.push_back(value_to_json(item));
      }
      return items;
    }
    case Type::dict: {
      Json members = Json::object();
      for (const auto& [key, member] : value.dict().entries) {
        members[key] = value_to_json(member);
      }
      return members;
    }
    default:
      return nullptr;
  }
}

}  // namespace rendergate::gotemplate
