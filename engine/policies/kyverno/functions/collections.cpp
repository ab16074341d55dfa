#include "engine/policies/kyverno/functions/arguments.h"
#include "engine/policies/kyverno/functions/families.h"

namespace rendergate::jmespath {
namespace {

Json list_entries(const Call& call) {
  call.budget.require(call[0].size() * (8 * kValueCost + call.text(1).size() + call.text(2).size()));
  Json entries = Json::array();
  const auto add = [&](Json key, const Json& value) {
    Json entry;
    entry.set(call.text(1), std::move(key));
    entry.set(call.text(2), value);
    entries.push_back(std::move(entry));
  };
  for (const Json& item : items_of(call[0])) {
    add(std::ssize(items_of(entries)), item);
  }
  for (const auto& [key, member] : members_of(call[0])) {
    add(key, member);
  }
  return entries;
}

Json look_up(const Call& call) {
  if (call[0].is_object()) {
    if (!call[1].is_string()) {
      reject_argument(1, "a string");
    }
    return field(call[0], call.text(1));
  }
  const std::int64_t index =
      parsed_argument(call[1].is_number() ? whole_number(call[1].get<double>()) : std::nullopt, 1, "a whole number");
  return index >= 0 && index < std::ssize(items_of(call[0])) ? items_of(call[0])[index] : Json();
}

Json zip_into_object(const Call& call) {
  call.budget.spend_on(call[0]);
  call.budget.spend_on(call[1]);
  Json object = Json::object();
  const Json::array_t& keys = items_of(call[0]);
  const Json::array_t& values = items_of(call[1]);
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (keys[index].is_null() || keys[index].is_structured()) {
      reject_argument(0, "a list of strings");
    }
    object[scalar_text(keys[index])] = index < values.size() ? values[index] : Json();
  }
  return object;
}

}  // namespace

Functions collection_functions() {
  return {
      {"items", "object|array string string", list_entries},
      {"lookup", "object|array string|number", look_up},
      {"object_from_lists", "array array", zip_into_object},
  };
}

}  // namespace rendergate::jmespath
