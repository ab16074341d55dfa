#include "engine/expr/jmespath/standard_functions.h"

#include <cmath>

#include "engine/base/search.h"
#include "engine/base/unicode.h"
#include "engine/expr/jmespath/go_json.h"

namespace rendergate::jmespath {
namespace {

double total_of(const Json& numbers) {
  double total = 0;
  for (const Json& number : items_of(numbers)) {
    total += number.get<double>();
  }
  if (!std::isfinite(total)) {
    throw EvaluationError("the sum is too large for a number");
  }
  return total;
}

Json standard_avg(const Call& call) {
  return call[0].empty() ? Json() : json_number(total_of(call[0]) / static_cast<double>(call[0].size()));
}

Json standard_contains(const Call& call) {
  if (call[0].is_string()) {
    return call[1].is_string() && find_bytes(call.text(0), call.text(1)) != std::string_view::npos;
  }
  // Comparing is quick, and reads no more of an item than the wanted value holds.
  call.budget.spend(call[0].size() * (cost_of(call[1]) / (call[1].is_string() ? kValueCost : 4)));
  return contains(items_of(call[0]), call[1]);
}

Json standard_join(const Call& call) {
  std::vector<std::string_view> parts;
  std::size_t length = 0;
  for (const Json& part : items_of(call[1])) {
    length += call.text(0).size() + parts.emplace_back(text_of(part)).size();
    require_text_length(length);
  }
  return join(parts, call.text(0));
}

Json standard_keys(const Call& call) {
  Json::array_t keys;
  for (const auto& member : members_of(call[0])) {
    keys.emplace_back(member.first);
  }
  return keys;
}

Json standard_values(const Call& call) {
  Json::array_t values;
  for_each_child(call[0], [&](const Json& value) { values.push_back(value); });
  return values;
}

Json standard_max(const Call& call) {
  call.budget.spend_on(call[0]);
  return call[0].empty() ? Json() : *std::ranges::max_element(items_of(call[0]));
}

Json standard_min(const Call& call) {
  call.budget.spend_on(call[0]);
  return call[0].empty() ? Json() : *std::ranges::min_element(items_of(call[0]));
}

Json standard_merge(const Call& call) {
  Json merged = Json::object();
  for (const Json* map : call.arguments) {
    call.budget.spend_on(*map);
    set_fields(merged, *map);
  }
  return merged;
}

Json standard_reverse(const Call& call) {
  if (call[0].is_array()) {
    return Json::array_t(items_of(call[0]).rbegin(), items_of(call[0]).rend());
  }
  std::u32string characters = to_code_points(call.text(0));
  std::reverse(characters.begin(), characters.end());
  return to_utf8(characters);
}

Json standard_sort(const Call& call) {
  Json::array_t items = items_of(call[0]);
  std::sort(items.begin(), items.end());
  return items;
}

Json standard_to_array(const Call& call) { return call[0].is_array() ? call[0] : Json(Json::array_t(1, call[0])); }

Json standard_to_number(const Call& call) {
  if (call[0].is_number()) {
    return call[0];
  }
  const auto number = parse_float(call.text(0));
  return number && std::isfinite(*number) ? json_number(*number) : Json();
}

Json standard_to_string(const Call& call) { return call[0].is_string() ? call.text(0) : to_go_json(call[0]); }

}  // namespace

Functions standard_functions() {
  return {
      {"abs", "number", [](const Call& call) { return json_number(std::abs(call[0].get<double>())); }},
      {"avg", "array[number]", standard_avg},
      {"ceil", "number", [](const Call& call) { return json_number(std::ceil(call[0].get<double>())); }},
      {"contains", "array|string any", standard_contains},
      {"ends_with", "string string", [](const Call& call) { return Json(call.text(0).ends_with(call.text(1))); }},
      {"floor", "number", [](const Call& call) { return json_number(std::floor(call[0].get<double>())); }},
      {"join", "string array[string]", standard_join},
      {"keys", "object", standard_keys},
      {"max", "array[number]|array[string]", standard_max},
      {"merge", "object...", standard_merge},
      {"min", "array[number]|array[string]", standard_min},
      {"reverse", "array|string", standard_reverse},
      {"sort", "array[number]|array[string]", standard_sort},
      {"starts_with", "string string", [](const Call& call) { return Json(call.text(0).starts_with(call.text(1))); }},
      {"to_array", "any", standard_to_array},
      {"to_number", "any", standard_to_number},
      {"to_string", "any", standard_to_string},
      {"type", "any", [](const Call& call) { return Json(call[0].type_name()); }},
      {"values", "object", standard_values},
  };
}

}  // namespace rendergate::jmespath
