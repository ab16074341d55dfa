#include "engine/policies/kyverno_cel/generation_template.h"

#include "engine/document/go_values.h"
#include "engine/document/yaml_parser.h"
#include "engine/expr/cel/closing_quote.h"

namespace rendergate::kyverno_cel {
namespace {

// The length of the expression that `text` starts with, up to the `))` that closes its placeholder.
std::size_t placeholder_length(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size() && depth >= 0; ++i) {
    const char c = text[i];
    if (c == '"' || c == '\'') {
      i = cel::closing_quote(text, i);
    } else if (c == '(') {
      ++depth;
    } else if (c == ')' && depth-- == 0 && text.substr(i).starts_with("))")) {
      return i;
    }
  }
  throw Error(
      concat("the placeholder ", brief(concat("((", text)), R"( is not closed; write \(( for the text itself)"));
}

bool has_placeholder(std::string_view text) { return has_substring(replace_all(text, "\\((", " "), "(("); }

}  // namespace

GenerationTemplate::GenerationTemplate(const Cursor& source) {
  const std::string text = source["value"].required_text();
  const bool interpolates = source["interpolate"].choice({"none", "cel"}) == "cel";
  try {
    documents_ = parse_as_go_yaml_v3(text, "the template");
    if (interpolates) {
      find_slots(documents_, {});
    }
  } catch (const Error& error) {
    source["value"].fail(error.what());
  }
  const auto may_be_object = [&](const Json& each) {
    return each.is_object() || (interpolates && text_of(each).starts_with("(("));
  };
  if (documents_.empty() || !std::ranges::all_of(items_of(documents_), may_be_object)) {
    source["value"].fail("must hold one or more manifests");
  }
}

std::vector<GenerationTemplate::Segment> GenerationTemplate::read_segments(std::string_view text) {
  std::vector<Segment> segments(1);
  for (std::size_t open = text.find("(("); open != std::string_view::npos; open = text.find("((")) {
    const std::string_view before = text.substr(0, open);
    text.remove_prefix(open + 2);
    if (before.ends_with('\\')) {
      segments.back().text.append(before.substr(0, open - 1)).append("((");
      continue;
    }
    const std::size_t length = placeholder_length(text);
    segments.back().text += before;
    segments.back().expression.emplace(trim(text.substr(0, length)), policy_declarations());
    segments.emplace_back();
    text.remove_prefix(length + 2);
  }
  segments.back().text += text;
  return segments;
}

void GenerationTemplate::find_slots(const Json& value, const FieldPath& path) {
  if (has_substring(text_of(value), "((")) {
    slots_.push_back({path, read_segments(text_of(value))});
  }
  for (std::size_t i = 0; i < items_of(value).size(); ++i) {
    find_slots(value[i], path / i);
  }
  for (const auto& [key, member] : members_of(value)) {
    if (has_placeholder(key)) {
      throw Error(concat("the key ", quote(key), " cannot have a placeholder; let one give the whole map"));
    }
    find_slots(member, path / key);
  }
}

Json GenerationTemplate::value_of(const Slot& slot, const admission::RequestActivation& activation) {
  const std::vector<Segment>& segments = slot.segments;
  const bool is_whole = segments.size() == 2 && segments.front().text.empty() && segments.back().text.empty();
  std::string text;
  for (const Segment& segment : segments) {
    text += segment.text;
    if (!segment.expression) {
      continue;
    }
    Json value = activation.evaluate_to_json(*segment.expression);
    if (is_whole) {
      return value;
    }
    if (value.is_structured() || value.is_null()) {
      throw admission::ExpressionError(concat("the placeholder ", brief(segment.expression->text()), " gives ",
                                              type_phrase(value), ", which cannot stand inside a string"));
    }
    text += value.is_number_integer() ? to_json_text(value) : go_text(value);
  }
  return text;
}

void GenerationTemplate::generate(Evaluation& evaluation) const {
  Json objects = documents_;
  for (const Slot& slot : slots_) {
    slot.path.ensure_in(objects) = value_of(slot, evaluation.activation());
  }
  for (Json& object : objects.writable_items()) {
    if (!is_complete_object(object)) {
      throw admission::ExpressionError("an object of the template lacks apiVersion, kind or metadata.name");
    }
    const std::string& own = evaluation.policy_namespace;
    if (!own.empty() && !one_of(namespace_of(object), {"", own})) {
      throw admission::ExpressionError(concat("a policy in namespace ", own, " cannot generate objects in another"));
    }
    const std::string namespace_name = own.empty() ? namespace_of(object) : own;
    evaluation.effects().generated.push_back(
        {SideEffect::Kind::generated,
         object_placed_in(std::move(object), namespace_name, *evaluation.request().cluster)});
  }
}

}  // namespace rendergate::kyverno_cel
