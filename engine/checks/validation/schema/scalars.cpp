#include "engine/checks/validation/schema/scalars.h"

#include <cmath>
#include <utility>

#include "engine/base/encoding.h"
#include "engine/checks/validation/schema/shapes.h"
#include "engine/go/time.h"
#include "engine/kube/object/quantity.h"

namespace rendergate::validation::schema {
namespace {

using Problem = std::optional<std::string>;

Problem unless_type(bool fits, std::string_view wanted, const Json& value) {
  return fits ? Problem() : wrong_type_message(wanted, value);
}

template <typename Integer>
Problem integer_problem(const Json& value, std::string_view wanted) {
  using Limits = std::numeric_limits<Integer>;
  if (!value.is_number()) {
    return wrong_type_message(wanted, value);
  }
  if (value.type() == Json::value_t::number_integer && std::in_range<Integer>(integer_of(value))) {
    return std::nullopt;
  }
  const auto number = value.get<long double>();
  if (std::floor(number) != number) {
    return concat("must be ", wanted, ", but is ", brief(value));
  }
  if (number < Limits::min() || number > Limits::max()) {
    return concat("must be between ", Limits::min(), " and ", Limits::max(), ", but is ", brief(value));
  }
  return std::nullopt;
}

Problem quantity_problem(const Json& value) {
  if (!value.is_string() && !value.is_number()) {
    return wrong_type_message("a quantity", value);
  }
  return Quantity::from_json(value) ? Problem() : concat(brief(value), " is not a quantity such as 500m, 128Mi or 1G");
}

Problem bytes_problem(const Json& value) {
  // Go also reads bytes from a list of numbers.
  const auto is_byte = [](const Json& item) { return item.is_null() || (integer_of(item, -1) & ~0xff) == 0; };
  if (value.is_array() && std::ranges::all_of(items_of(value), is_byte)) {
    return std::nullopt;
  }
  if (!value.is_string()) {
    return wrong_type_message("base64 text", value);
  }
  return base64_decode(text_of(value)) ? Problem() : "must be base64, with its padding and without spaces";
}

Problem time_problem(const Json& value, std::string_view layout, std::string_view example) {
  return parse_time(text_of(value), layout) ? Problem()
                                            : concat("must be a time such as ", example, ", but is ", brief(value));
}

}  // namespace

std::optional<std::string> form_problem(const Json& value, ApiShape::Form form) {
  using Form = ApiShape::Form;
  switch (form) {
    case Form::any:
      break;
    case Form::string:
      return unless_type(value.is_string(), "a string", value);
    case Form::boolean:
      return unless_type(value.is_boolean(), "true or false", value);
    case Form::int32:
      return integer_problem<std::int32_t>(value, "a whole number");
    case Form::int64:
      return integer_problem<std::int64_t>(value, "a whole number");
    case Form::number:
      return unless_type(value.is_number(), "a number", value);
    case Form::quantity:
      return quantity_problem(value);
    case Form::int_or_string:
      return value.is_string() ? Problem() : integer_problem<std::int32_t>(value, "a whole number or a string");
    case Form::bytes:
      return bytes_problem(value);
    case Form::time:
      return time_problem(value, kRfc3339, "2025-01-31T12:00:00Z");
    case Form::micro_time:
      return time_problem(value, "2006-01-02T15:04:05.000000Z07:00", "2025-01-31T12:00:00.000000Z");
    case Form::list:
      return unless_type(value.is_array(), "a list", value);
    case Form::map:
    case Form::object:
      return unless_type(value.is_object(), "a map", value);
    case Form::object_or_boolean:
      return unless_type(value.is_object() || value.is_boolean(), "a map, true or false", value);
  }
  return std::nullopt;
}

}  // namespace rendergate::validation::schema
