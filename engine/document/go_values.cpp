#include "engine/document/go_values.h"

#include "engine/base/text.h"
#include "engine/go/number.h"

namespace rendergate {

Json with_floats(Json value) {
  if (value.is_number()) {
    return value.get<double>();
  }
  change_each_child(value, [](Json& part) { part = with_floats(std::move(part)); });
  return value;
}

std::string go_text(const Json& value) {
  if (value.is_string()) {
    return text_of(value);
  }
  if (value.is_number()) {
    return format_float(value.get<double>());
  }
  if (!value.is_structured()) {
    return value.is_null() ? "<nil>" : to_json_text(value);
  }
  Strings parts;
  for (const Json& item : items_of(value)) {
    parts.push_back(go_text(item));
  }
  for (const auto& [key, member] : members_of(value)) {
    parts.push_back(concat(key, ':', go_text(member)));
  }
  return concat(value.is_object() ? "map[" : "[", join(parts, " "), ']');
}

void override_with(Json& value, const Json& winner) {
  if (!value.is_object() || !winner.is_object()) {
    value = winner;
    return;
  }
  for (const auto& [key, member] : members_of(winner)) {
    override_with(value[key], member);
  }
}

}  // namespace rendergate
