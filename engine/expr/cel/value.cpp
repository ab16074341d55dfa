#include "engine/expr/cel/value.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/base/expression_limits.h"
#include "engine/expr/cel/program.h"

// `shared_` points to a std::string, Values, Entries sorted by key, a Value, an Opaque, or a JSON array or object. For
// borrowed JSON it has no owner, so copying it counts no references. A list, map or optional that is not JSON keeps
// its depth in `bits_`.

namespace rendergate::cel {
namespace {

constexpr std::int64_t kFirstTimestampSecond = -62'135'596'800;
constexpr std::int64_t kLastTimestampSecond = 253'402'300'799;

template <typename Type>
const Type& pointee(const std::shared_ptr<const void>& pointer) {
  return *static_cast<const Type*>(pointer.get());
}

bool is_whole_kind(const Value& value) {
  return value.is(Value::Kind::integer) || value.is(Value::Kind::unsigned_integer);
}

bool is_numeric_kind(const Value& value) { return is_whole_kind(value) || value.is(Value::Kind::real); }

__int128 widened_whole(const Value& value) {
  return value.is(Value::Kind::integer) ? static_cast<__int128>(value.as_int()) : value.as_uint();
}

double widened_real(const Value& value) {
  return value.is(Value::Kind::real) ? value.as_double() : static_cast<double>(widened_whole(value));
}

std::partial_ordering order_of_numbers(const Value& left, const Value& right) {
  if (is_whole_kind(left) && is_whole_kind(right)) {
    return widened_whole(left) <=> widened_whole(right);
  }
  return widened_real(left) <=> widened_real(right);
}

bool can_be_map_key(const Value& value) {
  return value.is(Value::Kind::string) || value.is(Value::Kind::boolean) || is_whole_kind(value);
}

bool map_key_precedes(const Value& left, const Value& right) {
  const auto order = left.compare(right);
  return order ? std::is_lt(*order) : left.kind() < right.kind();
}

std::optional<Value> whole_number_of(double number) {
  if (number != std::trunc(number) || number < -0x1p63 || number >= 0x1p64) {
    return std::nullopt;
  }
  return number < 0 ? Value::integer(static_cast<std::int64_t>(number))
                    : Value::unsigned_integer(static_cast<std::uint64_t>(number));
}

// Values are compared, printed and freed by recursion.
std::uint64_t depth_above(std::uint64_t depth) {
  if (depth >= kMaxResultDepth) {
    throw CostExceeded(over_result_depth());
  }
  return depth + 1;
}

std::size_t weight_of_text(const std::string& text) { return 1 + text.size() / 10; }

std::size_t weight_of_json(const Json& json) {
  if (!json.is_structured()) {
    return weight_of_text(text_of(json));
  }
  std::size_t weight = 1;
  for (const Json& item : items_of(json)) {
    weight += weight_of_json(item);
  }
  for (const auto& [key, member] : members_of(json)) {
    weight += weight_of_text(key) + weight_of_json(member);
  }
  return weight;
}

}  // namespace

void Budget::refuse(std::size_t limit) {
  throw CostExceeded(concat("the expression exceeded its cost budget of ", limit, " units, and was stopped"));
}

std::optional<Value> Opaque::field(std::string_view /*name*/) const { return std::nullopt; }

Value::Value(Kind kind, std::uint64_t bits, std::shared_ptr<const void> shared)
    : kind_(kind), bits_(bits), shared_(std::move(shared)) {}

Value Value::boolean(bool value) { return {Kind::boolean, value ? 1U : 0U, nullptr}; }
Value Value::integer(std::int64_t value) { return {Kind::integer, static_cast<std::uint64_t>(value), nullptr}; }
Value Value::unsigned_integer(std::uint64_t value) { return {Kind::unsigned_integer, value, nullptr}; }
Value Value::real(double value) { return {Kind::real, std::bit_cast<std::uint64_t>(value), nullptr}; }
Value Value::string(std::string text) { return {Kind::string, 0, std::make_shared<std::string>(std::move(text))}; }
Value Value::bytes(std::string bytes) { return {Kind::bytes, 0, std::make_shared<std::string>(std::move(bytes))}; }
Value Value::type(std::string name) { return {Kind::type, 0, std::make_shared<std::string>(std::move(name))}; }
Value Value::error(std::string message) { return {Kind::error, 0, std::make_shared<std::string>(std::move(message))}; }
Value Value::duration(Duration value) { return {Kind::duration, static_cast<std::uint64_t>(value.count()), nullptr}; }
Value Value::opaque(std::shared_ptr<const Opaque> value) { return {Kind::opaque, 0, std::move(value)}; }

Value Value::optional(std::optional<Value> value) {
  if (!value) {
    return {Kind::optional, 0, nullptr};
  }
  const std::uint64_t depth = depth_above(value->depth());
  return {Kind::optional, depth, std::make_shared<Value>(std::move(*value))};
}

Value Value::list(Values items) {
  std::uint64_t depth = 0;
  for (const Value& item : items) {
    depth = std::max(depth, item.depth());
  }
  return {Kind::list, depth_above(depth), std::make_shared<Values>(std::move(items))};
}

Value Value::map(Entries entries) {
  std::uint64_t depth = 0;
  for (const auto& [key, value] : entries) {
    if (!can_be_map_key(key)) {
      return key.is_error() ? key : error(concat("unsupported map key type: ", key.type_name()));
    }
    depth = std::max(depth, value.depth());
  }
  std::sort(entries.begin(), entries.end(),
            [](const auto& left, const auto& right) { return map_key_precedes(left.first, right.first); });
  const auto repeated = std::adjacent_find(entries.begin(), entries.end(), [](const auto& left, const auto& right) {
    return left.first.equals(right.first);
  });
  if (repeated != entries.end()) {
    return error(concat("repeated map key: ", brief(repeated->first.to_json().value_or(Json()))));
  }
  return {Kind::map, depth_above(depth), std::make_shared<Entries>(std::move(entries))};
}

Value Value::timestamp(Timestamp value) {
  if (value.seconds < kFirstTimestampSecond || value.seconds > kLastTimestampSecond) {
    return error("timestamp out of range");
  }
  Value result(Kind::timestamp, static_cast<std::uint64_t>(value.seconds), nullptr);
  result.nanos_ = value.nanos;
  return result;
}

Value Value::view(const Json& json, const std::shared_ptr<const void>& owner) {
  switch (json.type()) {
    case Json::value_t::boolean:
      return boolean(json.get<bool>());
    case Json::value_t::number_integer:
      return integer(json.get<std::int64_t>());
    case Json::value_t::number_unsigned:
      // Kubernetes reads a number that is too large for an int as a double.
      return std::in_range<std::int64_t>(json.get<std::uint64_t>()) ? integer(json.get<std::int64_t>())
                                                                    : real(json.get<double>());
    case Json::value_t::number_float:
      return real(json.get<double>());
    case Json::value_t::string:
      return {Kind::string, 0, std::shared_ptr<const void>(owner, json.if_text())};
    case Json::value_t::array:
    case Json::value_t::object: {
      Value result(json.is_array() ? Kind::list : Kind::map, 0, std::shared_ptr<const void>(owner, &json));
      result.is_json_ = true;
      return result;
    }
    default:
      return {};
  }
}

Value Value::borrow(const Json& json) { return view(json, nullptr); }

Value Value::own(Json json) { return share(std::make_shared<const Json>(std::move(json))); }

Value Value::share(const std::shared_ptr<const Json>& json) { return view(*json, json); }

std::uint64_t Value::depth() const { return is(Kind::list) || is(Kind::map) || is(Kind::optional) ? bits_ : 0; }

std::size_t Value::weight() const {
  if (is_json_) {
    return weight_of_json(pointee<Json>(shared_));
  }
  std::size_t weight = 1;
  switch (kind_) {
    case Kind::string:
    case Kind::bytes:
      return weight_of_text(text());
    case Kind::list:
      for (const Value& item : pointee<Values>(shared_)) {
        weight += item.weight();
      }
      return weight;
    case Kind::map:
      for (const auto& [key, member] : pointee<Entries>(shared_)) {
        weight += key.weight() + member.weight();
      }
      return weight;
    case Kind::optional:
      return held() != nullptr ? weight + held()->weight() : weight;
    case Kind::opaque:
      return opaque_value()->weight();
    default:
      return weight;
  }
}

std::string_view Value::type_name() const {
  switch (kind_) {
    case Kind::null:
      return "null_type";
    case Kind::boolean:
      return "bool";
    case Kind::integer:
      return "int";
    case Kind::unsigned_integer:
      return "uint";
    case Kind::real:
      return "double";
    case Kind::string:
      return "string";
    case Kind::bytes:
      return "bytes";
    case Kind::list:
      return "list";
    case Kind::map:
      return "map";
    case Kind::timestamp:
      return "google.protobuf.Timestamp";
    case Kind::duration:
      return "google.protobuf.Duration";
    case Kind::type:
      return "type";
    case Kind::optional:
      return "optional_type";
    case Kind::opaque:
      return pointee<Opaque>(shared_).type_name();
    case Kind::error:
      break;
  }
  return "error";
}

bool Value::as_bool() const { return bits_ != 0; }
std::int64_t Value::as_int() const { return static_cast<std::int64_t>(bits_); }
std::uint64_t Value::as_uint() const { return bits_; }
double Value::as_double() const { return std::bit_cast<double>(bits_); }
Timestamp Value::as_timestamp() const { return {as_int(), nanos_}; }
Duration Value::as_duration() const { return Duration(as_int()); }
const std::string& Value::text() const { return pointee<std::string>(shared_); }
const Value* Value::held() const { return static_cast<const Value*>(shared_.get()); }
const Opaque* Value::opaque_value() const { return is(Kind::opaque) ? &pointee<Opaque>(shared_) : nullptr; }

std::size_t Value::size() const {
  if (is_json_) {
    return pointee<Json>(shared_).size();
  }
  return is(Kind::list) ? pointee<Values>(shared_).size() : pointee<Entries>(shared_).size();
}

Value Value::at(std::size_t index) const {
  return is_json_ ? view(pointee<Json>(shared_)[index], shared_) : pointee<Values>(shared_)[index];
}

Values Value::items() const {
  if (!is_json_) {
    return pointee<Values>(shared_);
  }
  Values result;
  result.reserve(size());
  for (const Json& item : items_of(pointee<Json>(shared_))) {
    result.push_back(view(item, shared_));
  }
  return result;
}

std::optional<Value> Value::find(const Value& key) const {
  if (is_json_) {
    const Json* member = key.is(Kind::string) ? find_field(pointee<Json>(shared_), key.text()) : nullptr;
    return member != nullptr ? std::optional(view(*member, shared_)) : std::nullopt;
  }
  if (!can_be_map_key(key)) {
    const auto whole = key.is(Kind::real) ? whole_number_of(key.as_double()) : std::nullopt;
    return whole ? find(*whole) : std::nullopt;
  }
  const auto& sorted = pointee<Entries>(shared_);
  const auto found = std::partition_point(sorted.begin(), sorted.end(),
                                          [&](const auto& entry) { return map_key_precedes(entry.first, key); });
  return found != sorted.end() && found->first.equals(key) ? std::optional(found->second) : std::nullopt;
}

Entries Value::entries() const {
  if (!is_json_) {
    return pointee<Entries>(shared_);
  }
  Entries result;
  result.reserve(size());
  for (const auto& [key, member] : members_of(pointee<Json>(shared_))) {
    result.emplace_back(Value(Kind::string, 0, std::shared_ptr<const void>(shared_, &key)), view(member, shared_));
  }
  return result;
}

bool Value::equals(const Value& other) const {
  if (is_numeric_kind(*this) && is_numeric_kind(other)) {
    return std::is_eq(order_of_numbers(*this, other));
  }
  if (kind_ != other.kind_) {
    return false;
  }
  if (is_json_ && other.is_json_) {
    return pointee<Json>(shared_) == pointee<Json>(other.shared_);
  }
  const auto same_value = [](const Value& left, const Value& right) { return left.equals(right); };
  const auto same_entry = [](const auto& left, const auto& right) {
    return left.first.equals(right.first) && left.second.equals(right.second);
  };
  switch (kind_) {
    case Kind::string:
    case Kind::bytes:
    case Kind::type:
      return text() == other.text();
    case Kind::list:
      return size() == other.size() && std::ranges::equal(items(), other.items(), same_value);
    case Kind::map:
      return size() == other.size() && std::ranges::equal(entries(), other.entries(), same_entry);
    case Kind::optional:
      return held() == nullptr || other.held() == nullptr ? held() == other.held() : held()->equals(*other.held());
    case Kind::opaque:
      return pointee<Opaque>(shared_).equals(pointee<Opaque>(other.shared_));
    case Kind::error:
      return false;
    default:
      return bits_ == other.bits_ && nanos_ == other.nanos_;
  }
}

std::optional<std::partial_ordering> Value::compare(const Value& other) const {
  if (is_numeric_kind(*this) && is_numeric_kind(other)) {
    return order_of_numbers(*this, other);
  }
  if (kind_ != other.kind_) {
    return std::nullopt;
  }
  switch (kind_) {
    case Kind::string:
    case Kind::bytes:
      return text() <=> other.text();
    case Kind::boolean:
    case Kind::duration:
      return as_int() <=> other.as_int();
    case Kind::timestamp:
      return as_timestamp() <=> other.as_timestamp();
    default:
      return std::nullopt;
  }
}

}  // namespace rendergate::cel
