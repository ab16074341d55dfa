#include "engine/checks/validation/rules/field.h"

#include "engine/checks/validation/rules/seen.h"
#include "engine/kube/object/encrypted.h"

namespace rendergate::validation::rules {
namespace {

std::string with_condition(std::string_view rule, std::string_view when) {
  return when.empty() ? std::string(rule) : concat(rule, ' ', when);
}

}  // namespace

std::string either(Words words) {
  std::string text;
  std::size_t left = words.size();
  for (const std::string_view word : words) {
    text += word.empty() ? "empty" : word;
    if (--left > 0) {
      text += left == 1 ? " or " : ", ";
    }
  }
  return text;
}

Field Field::item(std::size_t index) const {
  return index < items_of(*value_).size() ? child(items_of(*value_)[index], index) : absent();
}

std::optional<Quantity> Field::quantity() const { return *this ? Quantity::from_json(*value_) : std::nullopt; }

bool Field::has_item(std::string_view wanted) const {
  return std::ranges::any_of(items_of(*value_), [&](const Json& each) { return text_of(each) == wanted; });
}

Field Field::required(std::string_view when) const {
  if (!*this) {
    return required_but_may_be_empty(when);
  }
  if (value_->is_object() && empty()) {
    missing(with_condition("must not be empty", when));
  } else if (empty()) {
    refuse(with_condition(value_->is_number() ? "must not be 0" : "must not be empty", when));
  }
  return unless_empty();
}

Field Field::required_but_may_be_empty(std::string_view when) const {
  if (!*this) {
    missing(with_condition("is required", when));
  }
  return *this;
}

void Field::must_be(TextRule rule) const {
  if (!value_->is_string()) {
    return;
  }
  if (const NameProblem problem = rule(text())) {
    invalid(*problem);
  }
}

void Field::must_be_one_of(Words choices) const {
  if (value_->is_string() && !one_of(text(), choices)) {
    invalid("must be " + either(choices));
  }
}

void Field::must_be_at_least(std::int64_t least) const {
  if (integer(least) < least) {
    invalid(least == 0 ? "must not be negative" : concat("must be at least ", least));
  }
}

void Field::must_be_between(std::int64_t least, std::int64_t most) const {
  if (integer(least) < least || integer(least) > most) {
    invalid(concat("must be from ", least, " to ", most));
  }
}

void Field::must_have_at_most(std::size_t count) const {
  if (text().size() > count) {
    refuse(concat("has ", text().size(), " characters, but may have at most ", count));
  } else if (size() > count) {
    refuse(concat("has ", size(), " entries, but may have at most ", count));
  }
}

void Field::must_be_absent(std::string_view when) const {
  if (*this) {
    refuse(with_condition("must not be set", when));
  }
}

void Field::each_must_be(TextRule rule) const {
  for (const Field each : items()) {
    each.required().must_be(rule);
  }
}

void Field::each_must_be_one_of(Words choices) const {
  for (const Field each : items()) {
    each.required().must_be_one_of(choices);
  }
}

void Field::must_be_unique() const { must_be_unique_by(""); }

void Field::must_be_unique_by(std::string_view key) const {
  if (size() < 2) {
    return;
  }
  Seen seen;
  for (const Field each : items()) {
    const Field identity = key.empty() ? each : each[key];
    if (!identity.text().empty() && !seen.add(identity.text())) {
      identity.invalid("must be unique, and an earlier entry has it too");
    }
  }
}

void Field::must_set_one_of(Words keys) const {
  std::string_view chosen;
  for (const std::string_view key : keys) {
    if (field(*value_, key).is_null()) {
      continue;
    }
    if (!chosen.empty()) {
      refuse(concat("sets both ", chosen, " and ", key, ", but may set only one"));
      return;
    }
    chosen = key;
  }
  if (chosen.empty()) {
    missing("needs one of " + either(keys));
  }
}

void Field::key_must_be(std::string_view key, TextRule rule) const {
  if (const NameProblem problem = rule(key)) {
    absent().refuse("the key " + *problem);
  }
}

void Field::refuse(std::string message, std::string hint) const {
  report(Weight::refusal, std::move(message), std::move(hint));
}

void Field::invalid(std::string_view rule, std::string hint) const {
  const bool is_shown = findings_->values() == Values::shown && *this && !value_->is_structured();
  refuse(is_shown ? concat("is ", brief(*value_), ", but ", rule) : std::string(rule), std::move(hint));
}

void Field::missing(std::string message, std::string hint) const {
  report(Weight::omission, std::move(message), std::move(hint));
}

void Field::warn(std::string message, std::string hint) const {
  report(Weight::warning, std::move(message), std::move(hint));
}

std::string Field::shown() const { return findings_->values() == Values::shown ? brief(*value_) : "(withheld)"; }

void Field::report(Weight weight, std::string message, std::string hint) const {
  if (!is_encrypted(*value_)) {
    findings_->add(place_, weight, std::move(message), std::move(hint));
  }
}

}  // namespace rendergate::validation::rules
