#include "engine/kube/selector.h"

namespace rendergate {

Requirement Requirement::from_json(const Json& expression) {
  Requirement requirement{text_at(expression, "key"), text_at(expression, "operator")};
  for (const Json& value : items_at(expression, "values")) {
    requirement.values.push_back(text_of(value));
  }
  return requirement;
}

bool Requirement::matches_value(const Json& value) const {
  const bool present = !value.is_null();
  if (op == "In" || op == "NotIn") {
    return (present && contains(values, text_of(value))) == (op == "In");
  }
  if (op == "Exists" || op == "DoesNotExist") {
    return present == (op == "Exists");
  }
  const auto number = parse_integer(text_of(value));
  const auto bound = values.size() == 1 ? parse_integer(values[0]) : std::nullopt;
  return number && bound && ((op == "Gt" && *number > *bound) || (op == "Lt" && *number < *bound));
}

std::string Requirement::to_string() const {
  if (op == "Exists" || op == "DoesNotExist") {
    return concat(op == "Exists" ? "" : "!", key);
  }
  if (op == "In" && values.size() == 1) {
    return concat(key, '=', values[0]);
  }
  return concat(key, ' ', ascii_lower(op), " (", join(values, ", "), ')');
}

LabelSelector LabelSelector::from_labels(const Json& labels) {
  LabelSelector selector;
  for (const auto& [key, value] : members_of(labels)) {
    selector.requirements_.push_back({key, "In", {text_of(value)}});
  }
  return selector;
}

LabelSelector LabelSelector::from_json(const Json& selector) {
  LabelSelector read = from_labels(field(selector, "matchLabels"));
  for (const Json& expression : items_at(selector, "matchExpressions")) {
    read.requirements_.push_back(Requirement::from_json(expression));
  }
  return read;
}

LabelSelector LabelSelector::read(const Cursor& selector) {
  selector["matchLabels"].text_map();
  for (const Cursor& expression : selector["matchExpressions"].items()) {
    expression["key"].required_text();
    expression["operator"].required_text();
    const std::string op = expression["operator"].choice({"In", "NotIn", "Exists", "DoesNotExist"});
    if (op.ends_with("In") == expression["values"].texts().empty()) {
      expression["values"].fail(concat(op.ends_with("In") ? "is required" : "must be empty", " for the operator ", op));
    }
  }
  return from_json(selector.json());
}

bool LabelSelector::matches(const Json& labels) const {
  return std::ranges::all_of(requirements_, [&](const Requirement& each) { return each.matches(labels); });
}

std::string LabelSelector::to_string() const {
  Strings parts;
  for (const Requirement& requirement : requirements_) {
    parts.push_back(requirement.to_string());
  }
  return join(parts, ", ");
}

}  // namespace rendergate
