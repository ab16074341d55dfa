#include "engine/document/json_value.h"

#include <array>
#include <stdexcept>

namespace rendergate {
namespace {

bool is_key_and_value(const Json& entry) { return entry.is_array() && entry.size() == 2 && entry[0].is_string(); }

Json::object_t members_from_pairs(std::initializer_list<Json> pairs) {
  Json::object_t members;
  for (const Json& pair : pairs) {
    if (const std::string& key = *pair[0].if_text(); !members.contains(key)) {
      members.add(key, pair[1]);
    }
  }
  return members;
}

// By Json::value_t.
constexpr std::array<std::string_view, 8> kTypeNames = {"null",    "object", "array",  "string",
                                                        "boolean", "number", "number", "number"};
constexpr std::array kTypeRanks = {0, 3, 4, 5, 1, 2, 2, 2};

std::partial_ordering compare_numbers(const Json& left, const Json& right) {
  if (left.is_number_float() || right.is_number_float()) {
    return left.get<double>() <=> right.get<double>();
  }
  return left.get<long double>() <=> right.get<long double>();
}

template <typename Range>
std::partial_ordering compare_in_turn(const Range& left, const Range& right) {
  return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(), right.end());
}

}  // namespace

Json::Json(std::string_view text) : type_(value_t::string), held_{new BoxOf<std::string>(std::in_place, text)} {}

Json::Json(std::string&& text)
    : type_(value_t::string), held_{new BoxOf<std::string>(std::in_place, std::move(text))} {}

Json::Json(array_t items) : type_(value_t::array), held_{new BoxOf<array_t>(std::in_place, std::move(items))} {}

Json::Json(object_t members) : type_(value_t::object), held_{new BoxOf<object_t>(std::in_place, std::move(members))} {}

Json::Json(const Strings& texts) : Json(array_t(texts.begin(), texts.end())) {}

Json::Json(std::initializer_list<Json> entries)
    : Json(std::ranges::all_of(entries, is_key_and_value) ? Json(members_from_pairs(entries)) : array(entries)) {}

void Json::share_box() {
  if (!held_.box->is_lent) {
    held_.box->owners.fetch_add(1, std::memory_order_relaxed);
  } else if (is_object()) {
    held_.box = new BoxOf<object_t>(std::in_place, content<object_t>());
  } else {
    held_.box = new BoxOf<array_t>(std::in_place, content<array_t>());
  }
}

void Json::release_box() noexcept {
  std::atomic<std::uint32_t>& owners = held_.box->owners;
  // Nobody can join a sole owner, so it is spared the slower atomic step.
  if (owners.load(std::memory_order_acquire) > 1 && owners.fetch_sub(1, std::memory_order_acq_rel) > 1) {
    return;
  }
  if (is_string()) {
    delete static_cast<BoxOf<std::string>*>(held_.box);
  } else if (is_object()) {
    delete static_cast<BoxOf<object_t>*>(held_.box);
  } else {
    delete static_cast<BoxOf<array_t>*>(held_.box);
  }
}

template <typename Content>
Content& Json::own_content(value_t type) {
  if (is_null()) {
    *this = Content();
  } else if (type_ != type) {
    throw std::logic_error(concat("cannot write to JSON of the type ", type_name(), " as if it were an ",
                                  kTypeNames.at(static_cast<std::size_t>(type))));
  } else if (held_.box->owners.load(std::memory_order_acquire) > 1) {
    *this = content<Content>();
  }
  return static_cast<BoxOf<Content>*>(held_.box)->content;
}

Json::array_t& Json::writable_items() {
  auto& items = own_content<array_t>(value_t::array);
  held_.box->is_lent = true;
  return items;
}

Json::object_t& Json::writable_members() {
  auto& members = own_content<object_t>(value_t::object);
  held_.box->is_lent = true;
  return members;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json kNull;
  const Json* member = is_object() ? content<object_t>().find(key) : nullptr;
  return member != nullptr ? *member : kNull;
}

const Json& Json::operator[](std::size_t index) const {
  if (!is_array()) {
    throw std::logic_error(concat("JSON of the type ", type_name(), " has no elements"));
  }
  return content<array_t>().at(index);
}

Json& Json::operator[](std::size_t index) {
  array_t& items = writable_items();
  items.resize(std::max(items.size(), index + 1));
  return items[index];
}

void Json::push_back(Json item) {
  array_t& items = own_content<array_t>(value_t::array);
  items.push_back(std::move(item));
}

void Json::set(std::string_view key, Json value) { own_content<object_t>(value_t::object)[key] = std::move(value); }

void Json::erase(std::string_view key) {
  if (contains(key)) {
    own_content<object_t>(value_t::object).erase(key);
  }
}

std::string_view Json::type_name() const { return kTypeNames.at(static_cast<std::size_t>(type_)); }

bool Json::is_copy_of(const Json& other) const {
  return type_ == other.type_ && (has_box() ? held_.box == other.held_.box : equals(other));
}

bool Json::equals(const Json& other) const {
  if (type_ != other.type_ || !has_box()) {
    return std::is_eq(compare(other));
  }
  if (held_.box == other.held_.box) {
    return true;
  }
  if (is_string()) {
    return is_same_text(content<std::string>(), other.content<std::string>());
  }
  return is_object() ? content<object_t>() == other.content<object_t>()
                     : content<array_t>() == other.content<array_t>();
}

std::partial_ordering Json::compare(const Json& other) const {
  if (is_number() && other.is_number()) {
    return compare_numbers(*this, other);
  }
  if (type_ != other.type_) {
    return kTypeRanks.at(static_cast<std::size_t>(type_)) <=> kTypeRanks.at(static_cast<std::size_t>(other.type_));
  }
  switch (type_) {
    case value_t::string:
      return content<std::string>() <=> other.content<std::string>();
    case value_t::array:
      return compare_in_turn(content<array_t>(), other.content<array_t>());
    case value_t::object:
      return compare_in_turn(content<object_t>(), other.content<object_t>());
    default:
      return get<bool>() <=> other.get<bool>();
  }
}

}  // namespace rendergate
