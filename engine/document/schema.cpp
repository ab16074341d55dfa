#include "engine/document/schema.h"

#include <stdexcept>

#include "engine/document/cursor.h"

namespace rendergate {
namespace {

using Form = Type::Form;

Strings split_owned(std::string_view text, std::string_view separator) {
  const auto parts = split(text, separator);
  return {parts.begin(), parts.end()};
}

// What the value should have been, or nothing if it fits.
std::string_view unmet_form(const Json& value, Form form) {
  const auto unless = [](bool fits, std::string_view wanted) { return fits ? std::string_view() : wanted; };
  switch (form) {
    case Form::any:
      return {};
    case Form::string:
      return unless(value.is_string(), "a string");
    case Form::boolean:
      return unless(value.is_boolean(), "true or false");
    case Form::integer:
      return unless(value.is_number_integer(), "a whole number");
    case Form::quantity:
      return unless(value.is_string() || value.is_number(), "a quantity");
    case Form::int_or_string:
      return unless(value.is_string() || value.is_number_integer(), "a whole number or a string");
    case Form::list:
      return unless(value.is_array(), "a list");
    default:
      return unless(value.is_object(), "a map");
  }
}

class ShapeChecker {
 public:
  explicit ShapeChecker(QuantityTest is_quantity) : is_quantity_(is_quantity) {}

  void check(const Json& value, const Type& type) {
    if (value.is_null() || type.form == Form::any) {
      return;
    }
    if (const std::string_view wanted = unmet_form(value, type.form); !wanted.empty()) {
      const bool needs_quotes = type.form == Form::string && !value.is_structured();
      add(ShapeProblem::Kind::wrong_value,
          concat("must be ", wanted, ", but is ", type_phrase(value), needs_quotes ? "; put it in quotes" : ""));
      return;
    }
    if (type.form == Form::quantity && is_quantity_ != nullptr && !is_quantity_(value)) {
      add(ShapeProblem::Kind::wrong_value, concat(brief(value), " is not a quantity such as 500m, 128Mi or 1G"));
    }
    check_choice(text_of(value), type);
    for (std::size_t i = 0; i < items_of(value).size(); ++i) {
      steps_.emplace_back(i);
      check(items_of(value)[i], type.item());
      steps_.pop_back();
    }
    for (const auto& [key, member] : members_of(value)) {
      steps_.emplace_back(&key);
      const Type& member_type = type.member(key);
      if (&member_type == &Type::any() && type.form == Form::object && !type.open && !type.fields.contains(key)) {
        add_unknown(key, type);
      }
      check(member, member_type);
      steps_.pop_back();
    }
  }

  std::vector<ShapeProblem> take_problems() { return std::move(problems_); }

 private:
  void check_choice(const std::string& text, const Type& type) {
    if (!type.choices.empty() && !text.empty() && !contains(type.choices, text)) {
      add(ShapeProblem::Kind::wrong_value, concat(quote(text), " is not one of ", join(type.choices, ", "),
                                                  did_you_mean(text, {type.choices.begin(), type.choices.end()})));
    }
  }

  void add_unknown(std::string_view key, const Type& type) {
    std::vector<std::string_view> known;
    known.reserve(type.fields.size());
    for (const auto& [name, ignored] : type.fields) {
      known.push_back(name);
    }
    const std::string suggestion = did_you_mean(key, known);
    if (suggestion.empty()) {
      add(ShapeProblem::Kind::unknown_field, "unknown field; the fields here are " + join(known, ", "));
    } else {
      add(ShapeProblem::Kind::misspelled_field, "unknown field" + suggestion);
    }
  }

  void add(ShapeProblem::Kind kind, std::string message) {
    FieldPath path;
    for (const auto& step : steps_) {
      path.push(step.index() == 0 ? FieldPath::Step(*std::get<0>(step)) : FieldPath::Step(std::get<1>(step)));
    }
    problems_.push_back({kind, std::move(path), std::move(message)});
  }

  QuantityTest is_quantity_;
  std::vector<std::variant<const std::string*, std::size_t>> steps_;
  std::vector<ShapeProblem> problems_;
};

}  // namespace

const Type& Type::any() {
  static const Type kAny;
  return kAny;
}

const Type& Type::member(std::string_view key) const {
  if (form == Form::map) {
    return *element;
  }
  const FieldType* found = fields.find(key);
  return found == nullptr ? any() : *found->type;
}

Schema::Schema(std::string_view text) {
  for (const auto& [name, form] : {std::pair{"string", Form::string},
                                   {"bool", Form::boolean},
                                   {"int", Form::integer},
                                   {"quantity", Form::quantity},
                                   {"intstr", Form::int_or_string},
                                   {"any", Form::any}}) {
    named_[name].form = form;
  }
  std::vector<std::pair<Type*, std::string_view>> definitions;
  for (const std::string_view definition : split(trim(text, "; \n"), ";")) {
    const std::size_t colon = definition.find(':');
    const std::string name(trim(definition.substr(0, colon)));
    named_[name] = {.form = Form::object, .name = name};
    definitions.emplace_back(&named_[name], definition.substr(colon + 1));
  }
  for (const auto& [type, fields] : definitions) {
    define(*type, fields);
  }
}

void Schema::define(Type& type, std::string_view fields) {
  for (const std::string_view entry : split(fields, ",")) {
    const auto words = split(trim(entry), " ");
    if (words[0] == "...") {
      type.open = true;
    } else if (words[0].starts_with('<')) {
      for (const auto& [name, included] : parse_type(words[0].substr(1))->fields) {
        if (!type.fields.contains(name)) {
          type.fields.add(name, included);
        }
      }
    } else {
      FieldType& field_type = type.fields[words[0]];
      field_type.keeps_zero = words.at(1).starts_with('*');
      field_type.type = parse_type(words[1].substr(field_type.keeps_zero ? 1 : 0));
    }
  }
}

const Type* Schema::parse_type(std::string_view text) {
  if (text.starts_with('(')) {
    return &unnamed_.emplace_back(Type{.form = Form::string, .choices = split_owned(trim(text, "()"), "|")});
  }
  if (text.starts_with("{}")) {
    return &unnamed_.emplace_back(Type{.form = Form::map, .element = parse_type(text.substr(2))});
  }
  if (text.starts_with('[')) {
    const std::string_view keys = text.substr(1, text.find(']') - 1);
    Type list{.form = Form::list, .element = parse_type(text.substr(keys.size() + 2)), .merges = !keys.empty()};
    if (list.merges && keys != "+") {
      list.merge_keys = split_owned(keys, "+");
    }
    return &unnamed_.emplace_back(std::move(list));
  }
  const Type* named = find(text);
  if (named == nullptr) {
    throw std::logic_error(concat("the schema has no type ", text));
  }
  return named;
}

const Type* Schema::find(std::string_view name) const {
  const auto found = named_.find(name);
  return found == named_.end() ? nullptr : &found->second;
}

std::vector<ShapeProblem> check_shape(const Json& value, const Type& type, QuantityTest is_quantity) {
  ShapeChecker checker(is_quantity);
  checker.check(value, type);
  return checker.take_problems();
}

void require_shape(const Document& document, const Type& type) {
  for (const ShapeProblem& problem : check_shape(document.value, type)) {
    Cursor(document).at(problem.path).fail(problem.message);
  }
}

}  // namespace rendergate
