#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/document/document.h"

namespace rendergate {

struct Type;

struct FieldType {
  const Type* type = nullptr;

  // Whether false, 0, "" and empty lists survive a trip through the API server, as they do in a Go pointer.
  bool keeps_zero = false;
  Json fallback;
};

struct Type {
  enum class Form { any, string, boolean, integer, quantity, int_or_string, list, map, object };

  Form form = Form::any;
  std::string name;

  // Of a string; empty allows any.
  Strings choices;

  // Of a list or a map.
  const Type* element = nullptr;

  // Whether a patch merges into the list, and the fields that identify an element. A set of scalars has none.
  bool merges = false;
  Strings merge_keys;

  // Of an object. An open one has more fields than are listed.
  std::map<std::string, FieldType, std::less<>> fields;
  bool open = false;

  // The type of anything that is not described.
  static const Type& any();

  const Type& member(std::string_view key) const;
  const Type& item() const { return form == Form::list ? *element : any(); }
};

// Object types, written as `Name: field type, field type =default, ...;`. A type is a name, `string`, `bool`, `int`,
// `quantity`, `intstr`, `any`, `(One|Two)`, `{}T` for a map, `[]T` for a list, `[key+key]T` for a list that merges and
// `[+]T` for a set. `*T` keeps zero values. In place of a field, `...` makes the type open and `<Other` includes
// another.
class Schema {
 public:
  explicit Schema(std::string_view text);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  // Null if there is none.
  const Type* find(std::string_view name) const;

 private:
  void define(Type& type, std::string_view fields);
  const Type* parse_type(std::string_view text);

  std::deque<Type> unnamed_;
  std::map<std::string, Type, std::less<>> named_;
};

struct ShapeProblem {
  enum class Kind { wrong_value, misspelled_field, unknown_field };

  Kind kind;
  FieldPath path;
  std::string message;
};

using QuantityTest = bool (*)(const Json& value);

// Null fits every type, and without `is_quantity` any string or number is a quantity. Messages give no values other
// than a wrong choice or quantity.
std::vector<ShapeProblem> check_shape(const Json& value, const Type& type, QuantityTest is_quantity = nullptr);

// Throws Error for the first problem.
void require_shape(const Document& document, const Type& type);

}  // namespace rendergate
