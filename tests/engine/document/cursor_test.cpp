#include "engine/document/cursor.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("a cursor reads values and fallbacks") {
  const Documents read = documents("{text: a, flag: true, count: 2, list: [a, b], map: {k: v}, none: null}");
  const Cursor root(read[0]);
  CHECK(root["text"].choice({"a", "b"}) == "a");
  CHECK(root["flag"].flag());
  CHECK(root["count"].integer() == 2);
  CHECK(root["list"].texts() == Strings{"a", "b"});
  CHECK(root["map"].text_map() == StringMap{{"k", "v"}});
  CHECK(root["none"]["deeper"].text("fallback") == "fallback");
  CHECK(root["absent"].items().empty());
}

TEST_CASE("a cursor's error names the file, the line, the object and the field") {
  const Documents read = documents("kind: Policy\nmetadata: {name: p}\nspec:\n  action: enforce\n  rules: 1\n");
  const Cursor spec = Cursor(read[0])["spec"];
  CHECK(error_of([&] { spec["rules"].items(); }) ==
        "test.yaml:5: Policy p: spec.rules: must be a list, but is a number");
  CHECK(error_of([&] { spec["name"].required_text(); }) == "test.yaml:3: Policy p: spec.name: is required");
  CHECK(error_of([&] {
          spec.allow_only({"action", "rule"});
        }) == R"(test.yaml:5: Policy p: spec.rules: unknown field; did you mean "rule"?)");
  CHECK(error_of([&] {
          spec["action"].choice({"Audit", "Enforce"});
        }) == R"(test.yaml:4: Policy p: spec.action: "enforce" is not one of Audit, Enforce; did you mean "Enforce"?)");
}

}  // namespace
}  // namespace rendergate
