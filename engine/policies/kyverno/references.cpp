#include "engine/policies/kyverno/references.h"

#include "engine/expr/jmespath/errors.h"
#include "engine/policies/kyverno/anchor.h"

namespace rendergate::kyverno {
namespace {

const Json& child_named(const Json& parent, std::string_view name) {
  for (const auto& [key, member] : members_of(parent)) {
    if (AnchoredKey::parse(key).key == name) {
      return member;
    }
  }
  const std::int64_t index = parse_integer(name).value_or(-1);
  return index >= 0 && index < std::ssize(items_of(parent)) ? items_of(parent)[index] : null_json();
}

// `trail` runs from the root to the value that holds the reference.
std::string follow_reference(std::string_view reference, std::vector<const Json*> trail) {
  std::string_view path = trim(reference, "$()");
  const std::string_view relation = path.substr(0, path.find_first_not_of("<>=!"));
  path.remove_prefix(relation.size());
  trail.resize(path.starts_with('/') ? 1 : trail.size());
  for (const std::string_view step : split(path, "/")) {
    if (step == "..") {
      trail.resize(std::max<std::size_t>(trail.size() - 1, 1));
    } else if (!step.empty() && step != ".") {
      trail.push_back(&child_named(*trail.back(), step));
    }
  }
  const Json& value = *trail.back();
  if (!value.is_string() && !(value.is_number() && !relation.empty())) {
    throw jmespath::EvaluationError(
        concat("the reference ", reference, " leads to no text; write \\", reference, " to keep it as it is"));
  }
  return concat(relation, value.is_string() ? text_of(value) : to_json_text(value));
}

std::string resolve_in_text(std::string_view text, const std::vector<const Json*>& trail) {
  std::string out;
  for (std::size_t at = 0; (at = text.find("$(")) != std::string_view::npos;) {
    // A reference runs to the last parenthesis before the next space.
    const std::size_t end = text.substr(0, text.find(' ', at + 3)).rfind(')');
    const bool whole = end != std::string_view::npos && end >= at + 3;
    const std::string_view reference = text.substr(at, whole ? end + 1 - at : 2);
    const bool escaped = whole && at > 0 && text[at - 1] == '\\';
    out += text.substr(0, escaped ? at - 1 : at);
    out += whole && !escaped ? follow_reference(reference, trail) : std::string(reference);
    text.remove_prefix(at + reference.size());
  }
  return out.append(text);
}

Json resolve_below(std::vector<const Json*>& trail) {
  const Json& value = *trail.back();
  if (!value.is_structured()) {
    return value.is_string() ? Json(resolve_in_text(text_of(value), trail)) : value;
  }
  Json resolved = value.is_object() ? Json::object() : Json::array();
  const auto resolve = [&](const Json& child) {
    trail.push_back(&child);
    Json done = resolve_below(trail);
    trail.pop_back();
    return done;
  };
  for (const Json& item : items_of(value)) {
    resolved.push_back(resolve(item));
  }
  for (const auto& [key, member] : members_of(value)) {
    Json done = resolve(member);
    resolved.set(resolve_in_text(key, trail), std::move(done));
  }
  return resolved;
}

}  // namespace

Json resolve_references(const Json& document) {
  std::vector<const Json*> trail = {&document};
  return resolve_below(trail);
}

}  // namespace rendergate::kyverno
