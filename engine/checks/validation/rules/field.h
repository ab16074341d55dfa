#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/checks/validation/rules/findings.h"
#include "engine/kube/object/names.h"
#include "engine/kube/object/quantity.h"

namespace rendergate::validation::rules {

using Words = std::initializer_list<std::string_view>;

// Says what is wrong with a text, as a clause that starts with "must".
using TextRule = NameProblem (*)(std::string_view text);

// "A, B or C".
std::string either(Words words);

// A place in the object under validation, which may be absent, and the rules that can be put to it. It is cheap to
// copy. The object and the Findings must outlive it.
//
// Rules read the manifest as written, so each knows its own default. A `must_...` rule passes an absent field. The API
// server takes a zero value for absence in most fields but not in all: `unless_empty()` says where it does.
class Field {
 public:
  Field(const Json& root, Findings& findings) : Field(root, nullptr, findings) {}

  [[gnu::always_inline]] Field operator[](std::string_view key) const { return child(field(*value_, key), key); }
  Field item(std::size_t index) const;

  // For range-based loops: `items()` yields Fields, and `members()` pairs of a key and a Field.
  template <typename Position>
  class Children;
  Children<Json::array_t::const_iterator> items() const;
  Children<Json::object_t::const_iterator> members() const;

  explicit operator bool() const { return !value_->is_null(); }
  const Json& json() const { return *value_; }
  std::string_view text() const { return text_of(*value_); }
  std::string_view text_or(std::string_view fallback) const { return text().empty() ? fallback : text(); }
  std::int64_t integer(std::int64_t fallback = 0) const { return integer_of(*value_, fallback); }
  bool is_true() const { return rendergate::is_true(*value_); }
  bool is_false() const { return rendergate::is_false(*value_); }
  std::optional<Quantity> quantity() const;

  // The number of items or members.
  std::size_t size() const { return value_->is_structured() ? value_->size() : 0; }

  // Whether it is absent, or "", 0, false, [] or {}.
  bool empty() const { return value_->is_string() ? text().empty() : value_->empty() || is_false() || integer(1) == 0; }

  // Whether the list has this text among its items.
  bool has_item(std::string_view wanted) const;

  // Whether the cluster runs Kubernetes 1.`minor` or later.
  bool is_from(int minor) const { return findings_->version().minor >= minor; }

  // These give the field itself, or else an absent one, so that rules can be chained.
  Field absent() const { return {null_json(), place_, *findings_}; }
  Field unless_empty() const { return empty() ? absent() : *this; }
  Field since(int minor) const { return is_from(minor) ? *this : absent(); }
  Field required(std::string_view when = "") const;
  Field required_but_may_be_empty(std::string_view when = "") const;

  void must_be(TextRule rule) const;
  void must_be_one_of(Words choices) const;
  void must_be_at_least(std::int64_t least) const;
  void must_be_between(std::int64_t least, std::int64_t most) const;
  void must_have_at_most(std::size_t count) const;
  void must_be_absent(std::string_view when) const;

  // For a list of texts, none of which may be empty.
  void each_must_be(TextRule rule) const;
  void each_must_be_one_of(Words choices) const;

  // No two items of the list may be the same text, or have the same text at `key`.
  void must_be_unique() const;
  void must_be_unique_by(std::string_view key) const;

  // The map, which may be absent, must set exactly one of `keys`.
  void must_set_one_of(Words keys) const;

  // `key` is this field's own key in its map.
  void key_must_be(std::string_view key, TextRule rule) const;

  // Reports are marked as rare, so that the code that words them is kept apart from the rules.
  [[gnu::cold]] void refuse(std::string message, std::string hint = "") const;

  // Refuses with the value in front: `is "x", but ` and then `rule`.
  [[gnu::cold]] void invalid(std::string_view rule, std::string hint = "") const;

  // Refuses for the lack of something that another owner of the object could supply.
  [[gnu::cold]] void missing(std::string message, std::string hint = "") const;
  [[gnu::cold]] void warn(std::string message, std::string hint = "") const;

  // For a rule that would only repeat what those before it found.
  std::size_t problems_so_far() const { return findings_->count(); }

  Values values() const { return findings_->values(); }

  // The value for a message, unless values are withheld.
  [[gnu::cold]] std::string shown() const;

 private:
  Field(const Json& value, const Place* place, Findings& findings)
      : findings_(&findings), value_(&value), place_(place) {}

  template <typename Step>
  [[gnu::always_inline]] Field child(const Json& value, Step step) const {
    return {value, findings_->place_below(place_, step), *findings_};
  }

  void report(Weight weight, std::string message, std::string hint) const;

  Findings* findings_;
  const Json* value_;
  const Place* place_;
};

// What `rules`, a function of a Field, find wrong with the object. Most objects are sound, so the rules first run
// without keeping places, and run again only if there is something to report.
template <typename Rules>
std::vector<Problem> find_problems(const Json& object, KubeVersion version, Values values, Rules rules) {
  const auto run = [&](Findings::Places places) {
    Findings findings(version, values, places);
    rules(Field(object, findings));
    return findings.take();
  };
  return run(Findings::Places::ignored).empty() ? std::vector<Problem>() : run(Findings::Places::kept);
}

template <typename Position>
class Field::Children {
 public:
  Children(const Field& parent, Position first, Position last) : parent_(parent), position_(first), last_(last) {}

  Children begin() const { return *this; }
  Position end() const { return last_; }
  bool operator!=(const Position& other) const { return position_ != other; }
  void operator++() { ++position_; }

  auto operator*() const {
    if constexpr (std::is_same_v<Position, Json::array_t::const_iterator>) {
      return parent_.child(*position_, static_cast<std::size_t>(&*position_ - items_of(parent_.json()).data()));
    } else {
      const std::string_view key = position_->first;
      return std::pair<std::string_view, Field>(key, parent_.child(position_->second, key));
    }
  }

 private:
  Field parent_;
  Position position_;
  Position last_;
};

inline Field::Children<Json::array_t::const_iterator> Field::items() const {
  return {*this, items_of(*value_).begin(), items_of(*value_).end()};
}

inline Field::Children<Json::object_t::const_iterator> Field::members() const {
  return {*this, members_of(*value_).begin(), members_of(*value_).end()};
}

}  // namespace rendergate::validation::rules
