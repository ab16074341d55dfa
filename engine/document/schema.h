#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/document/document.h"

namespace rendergate {

struct Type;

// One field of an object type.
struct FieldType {
  const Type* type = nullptr;

  // Whether false, 0, "" and empty lists survive a trip through the API server, as they do in a Go pointer.
  bool keeps_zero = false;
};

// The shape of a value, and how a patch merges into it. Types belong to their Schema, which must outlive them.
struct Type {
  enum class Form { any, string, boolean, integer, quantity, int_or_string, list, map, object };

  Form form = Form::any;
  std::string name;

  // The values that a string may have. Empty allows any.
  Strings choices;

  // The type of the elements of a list, or of the values of a map.
  const Type* element = nullptr;

  // Whether a patch merges into the list, and the fields that identify an element. A set of scalars has none.
  bool merges = false;
  Strings merge_keys;

  // The fields of an object. An open object has more fields than are listed.
  TextMap<FieldType> fields;
  bool open = false;

  // Of an object: the fixed defaults of its fields, and what then sets those that depend on other fields, if any do.
  Json::object_t defaults;
  void (*set_computed_defaults)(Json& object) = nullptr;

  // The type of anything that is not described.
  static const Type& any();

  const Type& member(std::string_view key) const;
  const Type& item() const { return form == Form::list ? *element : any(); }
};

// Object types, written as `Name: field type, field type, ...;`. A type is a name, `string`, `bool`, `int`,
// `quantity`, `intstr`, `any`, `(One|Two)`, `{}T` for a map, `[]T` for a list, `[key+key]T` for a list that merges and
// `[+]T` for a set. `*T` keeps zero values. In place of a field, `...` makes the type open and `<Other` includes
// another.
class Schema {
 public:
  explicit Schema(std::string_view text);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  // The type of this name, or null.
  const Type* find(std::string_view name) const;

 private:
  void define(Type& type, std::string_view fields);
  const Type* parse_type(std::string_view text);

  std::deque<Type> unnamed_;
  std::map<std::string, Type, std::less<>> named_;
};

// A place where a value does not fit its Type.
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

// Throws Error for the first problem that check_shape() finds.
void require_shape(const Document& document, const Type& type);

}  // namespace rendergate
