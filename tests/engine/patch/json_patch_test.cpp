#include "engine/patch/json_patch.h"

#include "tests/support/yaml.h"

namespace rendergate {

TEST_CASE("JSON patches apply in both dialects") {
  struct Row {
    const char* operation;
    const char* standard;
    const char* kyverno = standard;
  };
  const auto patched = [](const char* operation, PatchDialect dialect) {
    try {
      return to_json_text(apply_json_patch(yaml("a: [1, 2]"), yaml(concat("[{", operation, "}]")), dialect));
    } catch (const PatchError& error) {
      return std::string(error.what());
    }
  };
  for (const Row& row : std::vector<Row>{
           {"op: add, path: /a/-, value: 3", R"({"a":[1,2,3]})"},
           {"op: add, path: /a/0, value: 3", R"({"a":[3,1,2]})"},
           {"op: add, path: /a/3, value: 3", "the path /a/3 does not exist"},
           {"op: add, path: /b~1~0, value: 3", R"({"a":[1,2],"b/~":3})"},
           {"op: add, path: /b/c/-, value: 3", "the path /b/c/- does not exist", R"({"a":[1,2],"b":{"c":[3]}})"},
           {"op: add, path: /b/-1/c/-1, value: 3", "the path /b/-1/c/-1 does not exist",
            R"({"a":[1,2],"b":[{"c":[3]}]})"},
           {"op: remove, path: /a/-1", R"({"a":[1]})"},
           {"op: remove, path: /b", "the path /b does not exist", R"({"a":[1,2]})"},
           {"op: replace, path: /b, value: 3", "the path /b does not exist"},
           {"op: move, from: /a/0, path: /a/1", R"({"a":[2,1]})"},
           {"op: copy, from: /a, path: /a/0", R"({"a":[[1,2],1,2]})"},
           {"op: test, path: /a/0, value: 2", "the test of /a/0 does not hold"},
           {"op: add, path: /b", "the operation add needs a value"},
           {"op: remove, path: a", R"(the path "a" must start with /)"}}) {
    CHECK(patched(row.operation, PatchDialect::rfc6902) == row.standard);
    CHECK(patched(row.operation, PatchDialect::kyverno) == row.kyverno);
  }
}

}  // namespace rendergate
