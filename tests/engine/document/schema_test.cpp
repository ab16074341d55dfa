#include "engine/document/schema.h"

#include "tests/support/yaml.h"

namespace rendergate {

TEST_CASE("a schema names each value that does not fit") {
  const Schema schema(
      "Base: name string; Open: ...; Thing: <Base, count int, mode (Fast|Slow), parts [name]Base, rest Open;");
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"{name: null, count: 1, mode: Fast, parts: [{name: a}], rest: {x: 1}}", ""},
           {"{parts: [{name: 1}]}", "parts[0].name: must be a string, but is a number; put it in quotes"},
           {"{count: 1.5}", "count: must be a whole number, but is a number"},
           {"{parts: {}}", "parts: must be a list, but is a map"},
           {"{mode: Fasst}", R"(mode: "Fasst" is not one of Fast, Slow; did you mean "Fast"?)"},
           {"{cont: 1}", R"(cont: unknown field; did you mean "count"?)"},
           {"{xyz: 1}", "xyz: unknown field; the fields here are count, mode, name, parts, rest"}}) {
    std::string problems;
    for (const ShapeProblem& problem : check_shape(yaml(text), *schema.find("Thing"))) {
      problems += concat(problem.path.describe(), ": ", problem.message);
    }
    CHECK(problems == expected);
  }
}

}  // namespace rendergate
