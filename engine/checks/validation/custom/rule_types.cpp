#include "engine/checks/validation/custom/rule_types.h"

#include "engine/checks/validation/custom/typed_values.h"
#include "engine/document/json_parser.h"
#include "engine/expr/cel/parser.h"

namespace rendergate::validation::custom {
namespace {

// What is known of an expression's type. An empty name means nothing is.
struct Inferred {
  std::string_view name;
  const Json* schema = &null_json();
  Level level = Level::part;

  bool is_scalar() const { return one_of(name, {"bool", "int", "double", "string", "timestamp", "duration", "bytes"}); }
  bool is_number() const { return one_of(name, {"int", "double"}); }
};

Inferred inferred_from(const Json& schema, Level level) {
  constexpr auto kNames = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"string/duration", "duration"},
      {"string/date", "timestamp"},
      {"string/date-time", "timestamp"},
      {"string/byte", "bytes"},
      {"string", "string"},
      {"integer", "int"},
      {"number", "double"},
      {"boolean", "bool"},
      {"array", "list"},
      {"object", "object"},
  });
  const std::string& type = text_at(schema, "type");
  if (is_true(field(schema, kIntOrString))) {
    return {};
  }
  if (type == "object" && field(schema, "additionalProperties").is_object()) {
    return {"map", &schema};
  }
  for (const auto& [written, name] : kNames) {
    if (written == type || written == concat(type, '/', text_at(schema, "format"))) {
      return {name, &schema, level};
    }
  }
  return {};
}

Inferred inferred_from(const Json& schema) { return inferred_from(schema, level_of(schema)); }

// All that a rule can see of a resource without its schema saying so.
const Json& implicit_fields() {
  static const Json kFields = parse_json(R"({"apiVersion": {"type": "string"}, "kind": {"type": "string"}, "metadata":
      {"type": "object", "properties": {"name": {"type": "string"}, "generateName": {"type": "string"}}}})")
                                  .value();
  return kFields;
}

class TypeChecker {
 public:
  TypeChecker(const Inferred& self, OldSelf old_self)
      : variables_{{"self", self}, {"oldSelf", old_self == OldSelf::plain ? self : Inferred()}} {}

  Inferred infer(const cel::Syntax& syntax) {
    switch (syntax.form) {
      case Form::literal: {
        const Inferred literal{syntax.value.type_name()};
        return literal.is_scalar() ? literal : Inferred();
      }
      case Form::name:
        return variable(syntax.name);
      case Form::select: {
        const Inferred selected = select(infer(syntax.children[0]), syntax.name);
        return syntax.optional ? Inferred() : selected;
      }
      case Form::index: {
        const Inferred container = infer(syntax.children[0]);
        infer(syntax.children[1]);
        return syntax.optional ? Inferred() : element_of(container);
      }
      case Form::link:
        return infer(syntax.children[0]);
      case Form::chain:
        return chain(syntax);
      case Form::method:
        return method(syntax);
      default:
        for (const cel::Syntax& child : syntax.children) {
          infer(child);
        }
        return syntax.form == Form::call ? result_of(syntax.name) : Inferred();
    }
  }

  void object(std::string message) {
    if (!problem) {
      problem = std::move(message);
    }
  }

  std::optional<std::string> problem;

 private:
  using Form = cel::Syntax::Form;

  static Inferred result_of(std::string_view function) {
    if (one_of(function, {"has", "all", "exists", "exists_one", "startsWith", "endsWith", "matches"})) {
      return {"bool"};
    }
    if (one_of(function, {"size", "int"})) {
      return {"int"};
    }
    return function == "string" ? Inferred{"string"} : Inferred();
  }

  static Inferred element_of(const Inferred& container) {
    return inferred_from(field(*container.schema, container.name == "list" ? "items" : "additionalProperties"));
  }

  Inferred variable(std::string_view name) const {
    const auto found =
        std::find_if(variables_.rbegin(), variables_.rend(), [&](const auto& each) { return each.first == name; });
    return found == variables_.rend() ? Inferred() : found->second;
  }

  Inferred select(const Inferred& operand, std::string_view name) {
    if (operand.is_scalar() || operand.name == "list") {
      object(concat("selects ", name, " from a value of type ", operand.name, ", which has no fields"));
    }
    if (operand.name != "object") {
      return element_of(operand);
    }
    if (operand.level == Level::resource && is_resource_key(name)) {
      const Json::object_t& declared = members_at(*operand.schema, "properties", name, "properties");
      const bool declares_more = std::ranges::any_of(declared, [](const auto& property) {
        return !one_of(property.first, {"name", "generateName"});
      });
      return declares_more ? Inferred() : inferred_from(field(implicit_fields(), name));
    }
    Strings known;
    for (const auto& [key, property] : members_at(*operand.schema, "properties")) {
      if (key == name || known.emplace_back(escaped_name(key)) == name) {
        return inferred_from(property);
      }
    }
    object(concat("selects ", name, ", which the schema does not have here",
                  did_you_mean(name, {known.begin(), known.end()})));
    return {};
  }

  Inferred chain(const cel::Syntax& syntax) {
    Inferred left = infer(syntax.children[0]);
    for (const cel::Syntax& link : std::span(syntax.children).subspan(1)) {
      left = combine(left, link.name, infer(link));
    }
    return left;
  }

  Inferred combine(const Inferred& left, std::string_view symbol, const Inferred& right) {
    const bool is_logic = one_of(symbol, {"&&", "||"});
    const bool is_order = one_of(symbol, {"<", "<=", ">", ">="});
    const bool is_test = is_logic || is_order || one_of(symbol, {"==", "!=", "in"});
    const bool is_time_sum = !is_test && (one_of(left.name, {"timestamp", "duration"}) || right.name == "timestamp");
    if (is_logic) {
      for (const std::string_view name : {left.name, right.name}) {
        if (!one_of(name, {"", "bool"})) {
          object(concat("applies ", symbol, " to a value of type ", name));
        }
      }
    } else if (symbol != "in" && !left.name.empty() && !right.name.empty() && (left.is_scalar() || right.is_scalar()) &&
               left.name != right.name && !is_time_sum && !(is_order && left.is_number() && right.is_number())) {
      object(concat("applies ", symbol, " to the types ", left.name, " and ", right.name, "; convert one of them"));
    }
    if (is_test) {
      return {"bool"};
    }
    return left.is_scalar() && left.name == right.name && !is_time_sum ? Inferred{left.name} : Inferred();
  }

  // Any leading argument that is a bare name may be a variable that the method binds.
  Inferred method(const cel::Syntax& syntax) {
    const Inferred receiver = infer(syntax.children[0]);
    const std::size_t outer = variables_.size();
    const auto arguments = std::span(syntax.children).subspan(1);
    const bool is_loop = arguments.size() == 2 && one_of(syntax.name, {"all", "exists", "exists_one", "map", "filter"});
    for (const cel::Syntax& argument : arguments) {
      if (argument.form == Form::name && &argument != &arguments.back()) {
        variables_.emplace_back(argument.name, is_loop && receiver.name == "list" ? element_of(receiver) : Inferred());
      } else {
        infer(argument);
      }
    }
    variables_.resize(outer);
    return result_of(syntax.name);
  }

  std::vector<std::pair<std::string_view, Inferred>> variables_;
};

}  // namespace

std::optional<std::string> type_problem(std::string_view expression, const Json& schema, Level level, OldSelf old_self,
                                        std::string_view wanted) {
  TypeChecker checker(inferred_from(schema, level), old_self);
  if (const Inferred result = checker.infer(cel::parse(expression)); !result.name.empty() && result.name != wanted) {
    checker.object(concat("must give a ", wanted, ", but gives a value of type ", result.name));
  }
  return checker.problem;
}

}  // namespace rendergate::validation::custom
