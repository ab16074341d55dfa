#include "engine/document/field_path.h"

namespace rendergate {
namespace {

FieldPath with_step(const std::vector<FieldPath::Step>& steps, FieldPath::Step last) {
  std::vector<FieldPath::Step> longer;
  longer.reserve(steps.size() + 1);
  longer.assign(steps.begin(), steps.end());
  longer.push_back(std::move(last));
  return FieldPath(std::move(longer));
}

}  // namespace

FieldPath::FieldPath(std::initializer_list<std::string_view> keys) {
  steps_.reserve(keys.size());
  for (const std::string_view key : keys) {
    push(std::string(key));
  }
}

FieldPath FieldPath::from_dotted(std::string_view text) {
  FieldPath path;
  for (const std::string_view key : split(text, ".")) {
    path.push(std::string(key));
  }
  return path;
}

FieldPath FieldPath::operator/(std::string_view key) const { return with_step(steps_, std::string(key)); }
FieldPath FieldPath::operator/(std::size_t index) const { return with_step(steps_, index); }

FieldPath FieldPath::operator/(const FieldPath& rest) const {
  FieldPath longer = *this;
  longer.steps_.insert(longer.steps_.end(), rest.steps_.begin(), rest.steps_.end());
  return longer;
}

bool FieldPath::starts_with(const FieldPath& prefix) const {
  return prefix.steps_.size() <= steps_.size() &&
         std::equal(prefix.steps_.begin(), prefix.steps_.end(), steps_.begin());
}

FieldPath FieldPath::after(std::size_t count) const {
  const auto skipped = static_cast<std::ptrdiff_t>(std::min(count, steps_.size()));
  return FieldPath(std::vector<Step>(steps_.begin() + skipped, steps_.end()));
}

const Json& step_into(const Json& value, const FieldPath::Step& step) {
  if (const auto* key = std::get_if<std::string>(&step)) {
    return field(value, *key);
  }
  const std::size_t index = std::get<std::size_t>(step);
  return index < items_of(value).size() ? items_of(value)[index] : null_json();
}

const Json& FieldPath::in(const Json& root) const {
  const Json* value = &root;
  for (const Step& step : steps_) {
    value = &step_into(*value, step);
  }
  return *value;
}

Json& FieldPath::ensure_in(Json& root) const {
  Json* value = &root;
  for (const Step& step : steps_) {
    const auto* key = std::get_if<std::string>(&step);
    value = key != nullptr ? &ensure_field(*value, *key) : &value->writable_items().at(std::get<std::size_t>(step));
  }
  return *value;
}

std::string FieldPath::describe(const Json& root) const {
  std::string out;
  const Json* value = &root;
  for (const Step& step : steps_) {
    value = &step_into(*value, step);
    if (const auto* key = std::get_if<std::string>(&step)) {
      const bool simple = !key->empty() && key->find_first_of("./[] ") == std::string::npos;
      out += simple ? concat(out.empty() ? "" : ".", *key) : concat('[', *key, ']');
    } else {
      const std::string& name = text_at(*value, "name");
      out += concat('[', name.empty() ? concat(std::get<std::size_t>(step)) : name, ']');
    }
  }
  return out;
}

}  // namespace rendergate
