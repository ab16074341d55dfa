#include "plugin/applicationset/parameters.h"

#include <array>
#include <charconv>
#include <cmath>

#include "engine/base/unicode.h"

namespace rendergate::applicationset {
namespace {

std::string float_text(double number) {
  const double size = std::fabs(number);
  const bool plain = size == 0 || (size >= 1e-4 && size < 1e6);
  std::array<char, 32> buffer{};
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number,
                                     plain ? std::chars_format::fixed : std::chars_format::scientific);
  return {buffer.data(), written.ptr};
}

void flatten_into(Json& flat, const std::string& name, const Json& value) {
  if (!value.is_structured()) {
    flat[name] = go_text(value);
    return;
  }
  for (const auto& member : value.items()) {
    flatten_into(flat, concat(name, '.', member.key()), member.value());
  }
}

}  // namespace

Json with_floats(Json value) {
  if (value.is_number()) {
    return value.get<double>();
  }
  if (value.is_structured()) {
    for (Json& part : value) {
      part = with_floats(std::move(part));
    }
  }
  return value;
}

std::string go_text(const Json& value) {
  if (value.is_string()) {
    return text_of(value);
  }
  if (value.is_number()) {
    return float_text(value.get<double>());
  }
  if (!value.is_structured()) {
    return value.is_null() ? "<nil>" : to_json_text(value);
  }
  Strings parts;
  for (const auto& member : value.items()) {
    parts.push_back(concat(value.is_object() ? member.key() + ':' : "", go_text(member.value())));
  }
  return concat(value.is_object() ? "map[" : "[", join(parts, " "), ']');
}

Json flatten(const Json& parameters) {
  Json flat = Json::object();
  for (const auto& [name, value] : members_of(parameters)) {
    flatten_into(flat, name, value);
  }
  return flat;
}

void override_with(Json& parameters, const Json& winner) {
  if (!parameters.is_object() || !winner.is_object()) {
    parameters = winner;
    return;
  }
  for (const auto& [name, value] : members_of(winner)) {
    override_with(parameters[name], value);
  }
}

std::string normalized_name(std::string_view text) {
  constexpr std::size_t kLongestName = 253;
  std::string name;
  for (const char32_t code : to_code_points(ascii_lower(text))) {
    const char c = code < 0x80 ? static_cast<char>(code) : '-';
    name += is_letter(c) || is_digit(c) || c == '.' ? c : '-';
  }
  return std::string(trim(std::string_view(name).substr(0, kLongestName), "-."));
}

}  // namespace rendergate::applicationset
