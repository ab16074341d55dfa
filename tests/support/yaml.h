#pragma once

#include <doctest/doctest.h>

#include <string>

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"

namespace doctest {
template <>
struct StringMaker<rendergate::Json> {
  static String convert(const rendergate::Json& value) { return rendergate::to_json_text(value).c_str(); }
};
}  // namespace doctest

namespace rendergate {

inline Json yaml(const std::string& text) { return read_value(text, "test.yaml"); }
inline Json::array_t yaml_list(const std::string& text) { return items_of(yaml(text)); }
inline Documents documents(const std::string& text) { return read_documents(text, "test.yaml"); }

// The message of the Error that `action` throws, or "no error".
template <typename Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace rendergate
