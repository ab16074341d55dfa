#pragma once

#include <atomic>
#include <compare>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/text.h"
#include "engine/base/text_map.h"

namespace rendergate {

// A value of a YAML or JSON document. A copy acts as a value of its own, but shares its texts, lists and maps with the
// original until one of them is written to. So the many versions of an object cost only what differs between them.
//
// Two rules follow. A const reference to an element or member must not be held across a write to its parent, unless it
// was taken after the parent handed out a writable one. And one address may stand at several places in a document.
//
// Threads may read and copy one value at the same time. A write to a value of the wrong type throws std::logic_error.
class Json {
 public:
  enum class value_t : std::uint8_t {
    null,
    object,
    array,
    string,
    boolean,
    number_integer,
    number_unsigned,
    number_float
  };
  using array_t = std::vector<Json>;
  using object_t = TextMap<Json>;

  constexpr Json() = default;
  constexpr Json(std::nullptr_t) {}
  Json(std::same_as<bool> auto flag) : type_(value_t::boolean), held_{.flag = flag} {}
  Json(std::signed_integral auto number) : type_(value_t::number_integer), held_{.integer = number} {}
  template <std::unsigned_integral Number>
  requires(!std::same_as<Number, bool>) Json(Number number)
      : type_(value_t::number_unsigned), held_{.natural = number} {}
  Json(std::floating_point auto number) : type_(value_t::number_float), held_{.real = static_cast<double>(number)} {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(std::string&& text);
  Json(array_t items);
  Json(object_t members);
  Json(const Strings& texts);

  template <typename Value, typename Order>
  Json(const std::map<std::string, Value, Order>& values) : Json(object()) {
    for (const auto& [key, value] : values) {
      set(key, value);
    }
  }

  // A map if each entry is a pair of a text and a value, as in `{{"name", name}, {"port", 80}}`, and otherwise a list.
  Json(std::initializer_list<Json> entries);
  static Json array(std::initializer_list<Json> items = {}) { return array_t(items); }
  static Json object() { return object_t(); }

  Json(const Json& other) : type_(other.type_), held_(other.held_) {
    if (has_box()) {
      share_box();
    }
  }
  Json(Json&& other) noexcept : type_(std::exchange(other.type_, value_t::null)), held_(other.held_) {}
  Json& operator=(Json other) noexcept {
    std::swap(type_, other.type_);
    std::swap(held_, other.held_);
    return *this;
  }
  ~Json() {
    if (has_box()) {
      release_box();
    }
  }

  value_t type() const { return type_; }
  bool is_null() const { return type_ == value_t::null; }
  bool is_object() const { return type_ == value_t::object; }
  bool is_array() const { return type_ == value_t::array; }
  bool is_structured() const { return is_object() || is_array(); }
  bool is_string() const { return type_ == value_t::string; }
  bool is_boolean() const { return type_ == value_t::boolean; }
  bool is_number() const { return type_ >= value_t::number_integer; }
  bool is_number_integer() const { return type_ == value_t::number_integer || is_number_unsigned(); }
  bool is_number_unsigned() const { return type_ == value_t::number_unsigned; }
  bool is_number_float() const { return type_ == value_t::number_float; }

  // JSON's word for the type, such as "object" or "number".
  std::string_view type_name() const;

  // These give null if the value is of another type.
  const std::string* if_text() const { return is_string() ? &content<std::string>() : nullptr; }
  const array_t* if_items() const { return is_array() ? &content<array_t>() : nullptr; }
  const object_t* if_members() const { return is_object() ? &content<object_t>() : nullptr; }

  // The number or boolean, converted as by a cast. Any other value gives zero.
  template <typename Number>
  requires std::is_arithmetic_v<Number> Number get()
  const {
    switch (type_) {
      case value_t::boolean:
        return static_cast<Number>(held_.flag);
      case value_t::number_integer:
        return static_cast<Number>(held_.integer);
      case value_t::number_unsigned:
        return static_cast<Number>(held_.natural);
      case value_t::number_float:
        return static_cast<Number>(held_.real);
      default:
        return {};
    }
  }

  // The number of elements or members. Null has none, and any other value counts as one.
  std::size_t size() const {
    if (is_structured()) {
      return is_object() ? content<object_t>().size() : content<array_t>().size();
    }
    return is_null() ? 0 : 1;
  }
  bool empty() const { return size() == 0; }
  bool contains(std::string_view key) const { return is_object() && content<object_t>().contains(key); }

  // Null if there is no such member.
  const Json& operator[](std::string_view key) const;

  // Throws std::logic_error if there is no such element.
  const Json& operator[](std::size_t index) const;

  // These hand out a writable reference, so from then on a copy of this value copies the list or map. Null becomes an
  // empty one first, and a key or index that is not there is added.
  array_t& writable_items();
  object_t& writable_members();
  Json& operator[](std::string_view key) { return writable_members()[key]; }
  Json& operator[](std::size_t index);

  // These write too, but leave the value cheap to copy.
  void push_back(Json item);
  void set(std::string_view key, Json value);
  void erase(std::string_view key);

  // Whether the two are known to be equal without a look inside: the same scalar, or copies that still share.
  bool is_copy_of(const Json& other) const;

  // Numbers compare by value. Other types are ordered: null, boolean, number, map, list, text.
  friend bool operator==(const Json& left, const Json& right) { return left.equals(right); }
  friend std::partial_ordering operator<=>(const Json& left, const Json& right) { return left.compare(right); }

 private:
  struct Box {
    std::atomic<std::uint32_t> owners = 1;

    // A writable reference into the content may still be held, so the box cannot be shared.
    bool is_lent = false;
  };

  template <typename Content>
  struct BoxOf : Box {
    template <typename Source>
    explicit BoxOf(std::in_place_t /*unused*/, Source&& source) : content(std::forward<Source>(source)) {}

    Content content;
  };

  union Held {
    Box* box;
    bool flag;
    std::int64_t integer;
    std::uint64_t natural;
    double real;
  };

  template <typename Content>
  const Content& content() const {
    return static_cast<const BoxOf<Content>*>(held_.box)->content;
  }

  // The content, in a box that no other value has.
  template <typename Content>
  Content& own_content(value_t type);

  bool has_box() const { return is_structured() || is_string(); }
  void share_box();
  void release_box() noexcept;
  bool equals(const Json& other) const;
  std::partial_ordering compare(const Json& other) const;

  value_t type_ = value_t::null;
  Held held_{};
};

}  // namespace rendergate
