#include "engine/document/document.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("a YAML field has its own line, or that of its nearest written parent") {
  const std::string text =
      "---\nfirst: 1\n---\n# note\nbase: &base\n  x: 1\nlist:\n  - a\n  - b: 1\n    c: 1\n    c: 2\ncopy: *base\n";
  for (const char* line_end : {"\n", "\r\n"}) {
    const Documents read = documents(replace_all(text, "\n", line_end));
    const Source& source = read.at(1).source;
    CHECK(read[0].source.describe() == "test.yaml:2");
    CHECK(source.line == 5);
    CHECK(source.line_of({"base", "x"}) == 6);
    CHECK(source.line_of(FieldPath{"list"} / 1 / "c") == 11);
    CHECK(source.line_of(FieldPath{"list"} / 1 / "absent") == 9);
    CHECK(source.line_of({"copy", "x"}) == 12);
    CHECK(source.inside(FieldPath{"list"} / 1).line_of({"c"}) == 11);
  }
}

TEST_CASE("JSON has lines too, as has YAML that follows it") {
  const Documents read = documents("\n{\n\"a\": 1\n,\"b\": [\ntrue]}\n---\nc: 1\n");
  CHECK(read.at(0).source.line == 2);
  CHECK(read.at(0).source.line_of({"a"}) == 3);
  CHECK(read.at(0).source.line_of(FieldPath{"b"} / std::size_t{0}) == 5);
  CHECK(read.at(1).source.line == 7);
}

TEST_CASE("a source without lines is only a name") { CHECK(Source{.file = "chart"}.describe({"a"}) == "chart"); }

}  // namespace
}  // namespace rendergate
