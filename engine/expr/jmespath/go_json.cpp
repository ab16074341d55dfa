#include "engine/expr/jmespath/go_json.h"

#include <array>
#include <utility>

#include "engine/expr/jmespath/budget.h"
#include "engine/go/number.h"

namespace rendergate::jmespath {
namespace {

void append_go_json(std::string& out, const Json& value) {
  require_text_length(out.size() + text_of(value).size());
  if (!value.is_structured()) {
    out += value.is_number_float() ? format_json_float(value.get<double>()) : to_json_text(value);
    return;
  }
  out += value.is_array() ? '[' : '{';
  std::string_view separator;
  for (const Json& item : items_of(value)) {
    out += std::exchange(separator, ",");
    append_go_json(out, item);
  }
  for (const auto& [key, member] : members_of(value)) {
    require_text_length(key.size());
    out.append(std::exchange(separator, ",")).append(to_json_text(key)).append(":");
    append_go_json(out, member);
  }
  out += value.is_array() ? ']' : '}';
}

}  // namespace

std::string to_go_json(const Json& value) {
  constexpr auto kEscapes = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"<", "\\u003c"}, {">", "\\u003e"}, {"&", "\\u0026"}, {"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}});
  std::string text;
  append_go_json(text, value);
  for (const auto& [character, escape] : kEscapes) {
    text = replace_all(text, character, escape);
  }
  return text;
}

}  // namespace rendergate::jmespath
