#include "engine/checks/validation/custom/typed_values.h"

#include "engine/base/encoding.h"
#include "engine/checks/validation/custom/formats.h"

namespace rendergate::validation::custom {
namespace {

using cel::Value;

bool is_reserved_word(std::string_view word) {
  return one_of(
      word, {"true", "false",  "null", "in",   "as",      "break",     "const",  "continue", "else", "for",  "function",
             "if",   "import", "let",  "loop", "package", "namespace", "return", "var",      "void", "while"});
}

Value timestamp_value(const std::optional<Time>& time) {
  if (!time) {
    return Value::error("a text is not the time that its format says");
  }
  const CivilTime civil = time->utc().civil();
  const std::chrono::sys_days day = std::chrono::year(static_cast<int>(civil.year)) / civil.month / civil.day;
  const std::chrono::seconds since_1970 = day.time_since_epoch() + std::chrono::hours(civil.hour) +
                                          std::chrono::minutes(civil.minute) + std::chrono::seconds(civil.second);
  return Value::timestamp({since_1970.count(), civil.nanosecond});
}

Value typed_text(const Json& value, std::string_view format) {
  const std::string& text = text_of(value);
  if (format == "duration") {
    return Value::duration(parse_loose_duration(text).value_or(Duration()));
  }
  if (format == "date") {
    return timestamp_value(parse_time(text, "2006-01-02"));
  }
  if (format == "date-time") {
    return timestamp_value(parse_date_time(text));
  }
  return format == "byte" ? Value::bytes(base64_decode(text).value_or("")) : Value::borrow(value);
}

Value typed_members(const Json& object, const Json& schema, Level level) {
  std::map<std::string, Value> members;
  for (const auto& [key, member] : members_of(object)) {
    const Json& inner = member_schema(schema, key);
    if (level == Level::resource && is_resource_key(key)) {
      members.emplace(key, Value::borrow(member));
    } else if (find_field(field(schema, "properties"), key) == nullptr) {
      members.emplace(key, typed_value(member, inner, level_of(inner)));
    } else if (!member.is_null()) {
      const Value typed = typed_value(member, inner, level_of(inner));
      members[escaped_name(key)] = typed;
      if (is_reserved_word(key)) {
        members[key] = typed;
      }
    }
  }
  cel::Entries entries;
  entries.reserve(members.size());
  for (auto& [name, member] : members) {
    entries.emplace_back(Value::string(name), std::move(member));
  }
  return Value::map(std::move(entries));
}

}  // namespace

std::string escaped_name(std::string_view property) {
  if (is_reserved_word(property)) {
    return concat("__", property, "__");
  }
  std::string name = replace_all(property, "__", "__underscores__");
  for (const auto& [mark, word] : {std::pair{".", "__dot__"}, {"-", "__dash__"}, {"/", "__slash__"}}) {
    name = replace_all(name, mark, word);
  }
  return name;
}

Value typed_value(const Json& value, const Json& schema, Level level) {
  const std::string& type = text_at(schema, "type");
  if (type == "object" && value.is_object()) {
    return typed_members(value, schema, level);
  }
  if (type == "array" && value.is_array()) {
    const Json& inner = field(schema, "items");
    cel::Values items;
    items.reserve(value.size());
    for (const Json& item : items_of(value)) {
      items.push_back(typed_value(item, inner, level_of(inner)));
    }
    return Value::list(std::move(items));
  }
  if (type == "number" && value.is_number()) {
    return Value::real(value.get<double>());
  }
  return type == "string" && value.is_string() ? typed_text(value, text_at(schema, "format")) : Value::borrow(value);
}

Json in_order_of(const Json& value, Json old, const Json& schema) {
  if (old.is_object()) {
    for (auto& [key, member] : old.writable_members()) {
      member = in_order_of(field(value, key), std::move(member), member_schema(schema, key));
    }
  }
  if (!old.is_array() || !value.is_array()) {
    return old;
  }
  auto& items = old.writable_items();
  if (items.size() == value.size() && one_of(text_at(schema, kListType), {"set", "map"})) {
    std::multimap<std::string, const Json*> by_identity;
    for (const Json& item : items) {
      by_identity.emplace(identity_of(item, schema), &item);
    }
    Json::array_t ordered;
    for (const Json& item : items_of(value)) {
      if (const auto same = by_identity.find(identity_of(item, schema)); same != by_identity.end()) {
        ordered.push_back(*same->second);
        by_identity.erase(same);
      }
    }
    if (by_identity.empty()) {
      items = std::move(ordered);
    }
  }
  for (std::size_t i = 0; i < std::min(items.size(), value.size()); ++i) {
    items[i] = in_order_of(value[i], std::move(items[i]), field(schema, "items"));
  }
  return old;
}

}  // namespace rendergate::validation::custom
