#include "engine/document/cursor.h"

#include "engine/base/error.h"

namespace rendergate {

Cursor Cursor::operator[](std::string_view key) const {
  require(value_->is_object(), "a map");
  return {document_, field(*value_, key), path_ / key};
}

std::vector<Cursor> Cursor::items() const {
  require(value_->is_array(), "a list");
  std::vector<Cursor> cursors;
  for (const Json& item : items_of(*value_)) {
    cursors.push_back({document_, item, path_ / cursors.size()});
  }
  return cursors;
}

std::string Cursor::text(std::string_view fallback) const {
  require(value_->is_string(), "a string");
  return std::string(present() ? text_of(*value_) : fallback);
}

std::string Cursor::required_text() const {
  std::string value = text();
  if (value.empty()) {
    fail("is required");
  }
  return value;
}

std::string Cursor::choice(const std::vector<std::string_view>& choices, std::string_view fallback) const {
  const std::string value = text();
  if (!value.empty() && !contains(choices, value)) {
    fail(concat(quote(value), " is not one of ", join(choices, ", "), did_you_mean(value, choices)));
  }
  return std::string(value.empty() ? fallback : value);
}

bool Cursor::flag(bool fallback) const {
  require(value_->is_boolean(), "true or false");
  return present() ? is_true(*value_) : fallback;
}

std::int64_t Cursor::integer(std::int64_t fallback) const {
  require(value_->is_number_integer(), "a whole number");
  return integer_of(*value_, fallback);
}

Strings Cursor::texts() const {
  Strings values;
  for (const Cursor& item : items()) {
    values.push_back(item.text());
  }
  return values;
}

StringMap Cursor::text_map() const {
  require(value_->is_object(), "a map");
  StringMap values;
  for (const auto& [key, value] : members_of(*value_)) {
    values[key] = (*this)[key].text();
  }
  return values;
}

void Cursor::allow_only(const std::vector<std::string_view>& keys) const {
  require(value_->is_object(), "a map");
  for (const auto& [key, value] : members_of(*value_)) {
    if (!contains(keys, key)) {
      const std::string suggestion = did_you_mean(key, keys);
      (*this)[key].fail("unknown field" +
                        (suggestion.empty() ? "; the fields here are " + join(keys, ", ") : suggestion));
    }
  }
}

void Cursor::fail(std::string_view problem) const {
  const Json& root = document_->value;
  const std::string object = concat(text_at(root, "kind"), ' ', text_at(root, "metadata", "name"));
  Strings parts = {document_->source.describe(path_), std::string(trim(object)), path_.describe(root),
                   std::string(problem)};
  std::erase(parts, "");
  throw Error(join(parts, ": "));
}

void Cursor::require(bool holds, std::string_view wanted) const {
  if (present() && !holds) {
    fail(concat("must be ", wanted, ", but is ", type_phrase(*value_)));
  }
}

}  // namespace rendergate
