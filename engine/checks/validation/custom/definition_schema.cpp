#include "engine/base/regex.h"
#include "engine/checks/validation/custom/cel_rules.h"
#include "engine/checks/validation/custom/coercion.h"
#include "engine/checks/validation/custom/definition.h"
#include "engine/checks/validation/custom/rule_types.h"
#include "engine/checks/validation/custom/values.h"
#include "engine/document/json_parser.h"
#include "engine/kube/api/model.h"

namespace rendergate::validation::custom {
namespace {

using rules::Field;

// Where a schema stands in the CRD, as far as that limits it.
struct Position {
  Level level = Level::part;

  // The API server does not check the defaults of metadata and of the values of maps as it does the others.
  bool checks_defaults = true;

  // Inside a list without keys, no value can be paired with an old one.
  bool has_old_values = true;
};

void check_keywords(const Field& schema) {
  for (const auto& [keyword, value] : schema.members()) {
    if (one_of(keyword, {"id", "$ref", "additionalItems", "patternProperties", "definitions", "dependencies"}) &&
        !value.empty()) {
      value.refuse("is not supported in a CRD", "write the schema out in place");
    } else if (keyword == "uniqueItems" && value.is_true()) {
      value.refuse("is not supported in a CRD", "use x-kubernetes-list-type: set");
    } else if (keyword == "pattern") {
      try {
        const Regex compiled(value.text());
      } catch (const RegexError& error) {
        value.refuse(concat("is not a regular expression of Go: ", error.what()));
      }
    }
  }
}

template <typename Visit>
void visit_alternatives(const Field& schema, Visit visit, std::string_view spared_junctor = "") {
  for (const std::string_view junctor : {"allOf", "anyOf", "oneOf"}) {
    if (junctor == spared_junctor) {
      continue;
    }
    for (const Field alternative : schema[junctor].items()) {
      visit(alternative);
    }
  }
  if (schema["not"]) {
    visit(schema["not"]);
  }
}

// The one use of types inside a junctor.
bool spells_int_or_string(const Json& schema) {
  static const Json kAlternatives = parse_json(R"([{"type": "integer"}, {"type": "string"}])").value();
  return field(schema, "anyOf") == kAlternatives;
}

void check_alternative(const Field& alternative);

void check_alternatives_of(const Field& schema) {
  visit_alternatives(schema, check_alternative, spells_int_or_string(schema.json()) ? "anyOf" : "");
}

// A schema inside allOf, anyOf, oneOf or not may only restrict values.
void check_alternative(const Field& alternative) {
  check_keywords(alternative);
  for (const auto& [keyword, value] : alternative.members()) {
    const bool describes =
        keyword.starts_with("x-kubernetes-") || one_of(keyword, {"type", "title", "description", "nullable"});
    if ((describes && !value.empty()) || (value && one_of(keyword, {"default", "additionalProperties"}))) {
      value.refuse("must not be set inside allOf, anyOf, oneOf or not", "set it on the schema around them");
    }
  }
  alternative["properties"]["metadata"].must_be_absent("inside allOf, anyOf, oneOf or not");
  check_alternatives_of(alternative);
  for (const auto& [name, property] : alternative["properties"].members()) {
    check_alternative(property);
  }
  if (alternative["items"]) {
    check_alternative(alternative["items"]);
  }
}

// What the junctors at the root mention must also be declared outside them.
void check_declared(const Field& alternative, const Json& declared) {
  if (declared.is_null()) {
    alternative.refuse("must also be declared outside allOf, anyOf, oneOf and not");
    return;
  }
  visit_alternatives(alternative, [&](const Field& inner) { check_declared(inner, declared); });
  for (const auto& [name, property] : alternative["properties"].members()) {
    check_declared(property, field(declared, "properties", name));
  }
  if (alternative["items"]) {
    check_declared(alternative["items"], field(declared, "items"));
  }
}

void require_type(const Field& schema, std::string_view type, std::string_view when) {
  if (schema["type"].text() != type) {
    schema["type"].refuse(concat("must be ", type, ' ', when));
  }
}

void check_type(const Field& schema) {
  const bool is_int_or_string = schema[kIntOrString].is_true();
  if (!is_int_or_string && !schema[kPreservesUnknown].is_true() && schema["type"].empty()) {
    schema["type"].refuse("is required", "give a type, or set x-kubernetes-preserve-unknown-fields: true");
  }
  schema["type"].unless_empty().must_be_one_of({"array", "boolean", "integer", "number", "object", "string"});
  if (schema["type"].text() == "array" && !schema["items"]) {
    schema["items"].refuse("is required for an array");
  }
  if (schema[kPreservesUnknown].is_false()) {
    schema[kPreservesUnknown].refuse("must be true or left out");
  }
  if (is_int_or_string) {
    schema[kPreservesUnknown].must_be_absent("with x-kubernetes-int-or-string");
    schema[kEmbedded].unless_empty().must_be_absent("with x-kubernetes-int-or-string");
  }
  if (const Field additional = schema["additionalProperties"]; !schema["properties"].empty() && !additional.is_true()) {
    additional.must_be_absent("beside properties");
  }
  if (schema[kMapType]) {
    require_type(schema, "object", "with x-kubernetes-map-type");
    schema[kMapType].must_be_one_of({"atomic", "granular"});
  }
}

void check_resource_schema(const Field& schema) {
  constexpr std::string_view kWhen = "in the schema of a whole object";
  schema["additionalProperties"].must_be_absent(kWhen);
  for (const std::string_view key : {"apiVersion", "kind", "metadata"}) {
    if (const Field property = schema["properties"][key]) {
      require_type(property, key == "metadata" ? "object" : "string", kWhen);
    }
  }
  if (schema[kEmbedded].is_true()) {
    require_type(schema, "object", kWhen);
    if (!schema[kPreservesUnknown].is_true()) {
      schema["properties"].required("for an embedded resource that does not preserve unknown fields");
    }
  }
}

void check_list_keys(const Field& schema) {
  const Field items = schema["items"];
  require_type(items, "object", "in a list of type map");
  schema[kListKeys].required("for a list of type map").must_be_unique();
  for (const Field key : schema[kListKeys].items()) {
    const Field property = items["properties"][key.text()];
    if (!property) {
      key.invalid("must be a property of the items");
    } else if (one_of(property["type"].text(), {"array", "object"}) || property["nullable"].is_true()) {
      key.invalid("a key must be a scalar that is not nullable");
    } else if (!property["default"] && !items["required"].has_item(key.text())) {
      key.invalid("a key must be required or have a default");
    }
  }
}

void check_list_type(const Field& schema) {
  const Field list_type = schema[kListType];
  if (list_type.text() != "map") {
    schema[kListKeys].unless_empty().must_be_absent("unless x-kubernetes-list-type is map");
  }
  if (!list_type) {
    return;
  }
  require_type(schema, "array", "with x-kubernetes-list-type");
  list_type.must_be_one_of({"atomic", "set", "map"});
  const Field items = schema["items"];
  if (list_type.text() != "atomic") {
    items["nullable"].unless_empty().must_be_absent("in a list of type set or map");
  }
  if (list_type.text() == "map") {
    check_list_keys(schema);
  } else if (list_type.text() == "set" && items["type"].text() == "object" && items[kMapType].text() != "atomic") {
    items[kMapType].refuse("must be atomic in a list of type set");
  } else if (list_type.text() == "set" && items[kListType].text_or("atomic") != "atomic") {
    items[kListType].refuse("must be atomic in a list of type set");
  }
}

void check_default(const Field& schema, Level level) {
  const Field fallback = schema["default"];
  if (level == Level::resource) {
    fallback["apiVersion"].required();
    fallback["kind"].required();
  }
  Json pruned = fallback.json();
  Violations violations = prune(pruned, schema.json(), level);
  if (violations.empty()) {
    // Defaults are held to the formats of 1.35 one release earlier than objects are.
    const KubeVersion formats_of{schema.is_from(34) ? 35 : 34};
    violations = check_values({pruned, schema.json(), level}, formats_of);
    std::erase_if(violations, [](const Violation& each) { return each.kind == Violation::Kind::duplicate; });
  }
  if (violations.empty()) {
    violations = check_cel_rules({pruned, schema.json(), level});
  }
  for (const Violation& violation : violations) {
    if (violation.kind != Violation::Kind::undecided) {
      fallback.refuse(concat("does not fit its own schema: ", violation.path.describe(),
                             violation.path.empty() ? "" : " ", violation.message));
    }
  }
}

void check_expression(const Field& expression, const Field& rule, const Json& schema, Level level,
                      std::string_view wanted) {
  const auto compiled = compile_rule(std::string(expression.text()));
  const OldSelf old_self = rule["optionalOldSelf"].is_true() ? OldSelf::optional : OldSelf::plain;
  if (compiled->program) {
    if (const auto problem = type_problem(expression.text(), schema, level, old_self, wanted)) {
      expression.refuse(*problem);
    }
  } else if (expression.is_from(modelled_releases().until)) {
    expression.warn("may not compile: " + compiled->error);
  } else {
    expression.refuse("does not compile: " + compiled->error);
  }
}

void check_rule(const Field& rule, const Json& schema, const Position& position) {
  const auto has_line_break = [](const Field& text) {
    return trim(text.text()).find_first_of("\r\n") != std::string_view::npos;
  };
  if (!rule["rule"].required()) {
    return;
  }
  check_expression(rule["rule"], rule, schema, position.level, "bool");
  if (!rule["messageExpression"].empty()) {
    check_expression(rule["messageExpression"], rule, schema, position.level, "string");
  }
  if (has_line_break(rule["message"]) || (!rule["message"].empty() && trim(rule["message"].text()).empty())) {
    rule["message"].refuse("must be one line of text");
  } else if (has_line_break(rule["rule"])) {
    rule["message"].required("for a rule of several lines");
  }
  rule["reason"].must_be_one_of(
      {"FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"});
  if (!parse_field_path(rule["fieldPath"].text(), schema)) {
    rule["fieldPath"].invalid("must lead to a field of this schema, as in .a.b or ['a.b']");
  }
  const auto compiled = compile_rule(std::string(rule["rule"].text()));
  if (compiled->reads_old_self && !position.has_old_values) {
    rule["rule"].refuse("cannot use oldSelf inside a list that is not of x-kubernetes-list-type map");
  } else if (compiled->program && !compiled->reads_old_self) {
    rule["optionalOldSelf"].must_be_absent("unless the rule uses oldSelf");
  }
}

void check_structure(const Field& schema, const Position& position) {
  check_keywords(schema);
  check_type(schema);
  check_list_type(schema);
  check_alternatives_of(schema);
  if (position.level == Level::resource) {
    check_resource_schema(schema);
  }
  for (const Field rule : schema[kRules].items()) {
    check_rule(rule, schema.json(), position);
  }
  if (schema["default"] && position.checks_defaults) {
    check_default(schema, position.level);
  }
  for (const auto& [name, property] : schema["properties"].members()) {
    const bool is_metadata = position.level == Level::resource && is_resource_key(name);
    check_structure(property,
                    {level_of(property.json()), position.checks_defaults && !is_metadata, position.has_old_values});
  }
  if (const Field values = schema["additionalProperties"]; values.json().is_object()) {
    check_structure(values, {level_of(values.json()), false, position.has_old_values});
  }
  if (const Field items = schema["items"]; items.json().is_object()) {
    check_structure(items, {level_of(items.json()), position.checks_defaults,
                            position.has_old_values && schema[kListType].text() == "map"});
  }
}

// A CRD may restrict an object's name, and nothing else of its metadata.
void check_root_metadata(const Field& metadata) {
  constexpr std::string_view kWhen =
      "for the object's own metadata, of which only name and generateName can be restricted";
  for (const auto& [keyword, value] : metadata.members()) {
    const bool is_known = api_shape("apiextensions.v1.JSONSchemaProps").find(keyword) != nullptr;
    if (is_known && !one_of(keyword, {"type", "properties", "example", "externalDocs"})) {
      value.unless_empty().must_be_absent(kWhen);
    }
  }
  for (const auto& [name, property] : metadata["properties"].members()) {
    if (!one_of(name, {"name", "generateName"})) {
      property.must_be_absent(kWhen);
    }
    property["default"].must_be_absent("in the object's own metadata");
  }
}

}  // namespace

void check_definition_schema(const Field& schema) {
  if (!schema["type"].empty()) {
    require_type(schema, "object", "at the root");
  }
  schema["nullable"].unless_empty().must_be_absent("at the root");
  for (const std::string_view key : {"apiVersion", "kind", "metadata"}) {
    schema["properties"][key]["default"].must_be_absent("at the root");
  }
  check_root_metadata(schema["properties"]["metadata"]);
  visit_alternatives(schema, [&](const Field& alternative) { check_declared(alternative, schema.json()); });
  check_structure(schema, {Level::resource});
}

}  // namespace rendergate::validation::custom
