#include "engine/document/common_yaml.h"

#include <random>

#include "engine/document/yaml_parser.h"
#include "tests/support/yaml.h"

namespace rendergate {
namespace {

void list_lines(const Json& value, const Source& source, const FieldPath& path, std::string& out) {
  out += concat(' ', source.line_of(path));
  for (const auto& [key, member] : members_of(value)) {
    list_lines(member, source, path / key, out);
  }
  for (std::size_t i = 0; i < items_of(value).size(); ++i) {
    list_lines(items_of(value)[i], source, path / i, out);
  }
}

std::string value_and_lines(const Document& document) {
  std::string out = to_json_text(document.value);
  if (!document.value.is_null()) {
    list_lines(document.value, document.source, {}, out);
  }
  return out;
}

// Whether the quick reader took the text.
bool agrees_with_libyaml(const std::string& text) {
  CAPTURE(text);
  JsonPool pool;
  const std::optional<Document> quick = read_common_yaml(text, "f", 3, pool);
  if (quick) {
    CHECK(value_and_lines(*quick) == value_and_lines(YamlParser("f").parse(text, 3)));
  }
  return quick.has_value();
}

constexpr std::string_view kCommonSample = R"(---
# Source: web.yaml
kind: Deployment   # comment
"quoted": 'it''s'
spec:
  replicas: 0x10
  args: ["--a", b c, {k: [1.5, ~]}]
  empty:
  items:
  - name: é
    text: |-
      one

       two
  - - on
    - a long
      line
  kept: |+
    x

  url: http://host/#part
)";

TEST_CASE("what renderers print is read without libyaml") { CHECK(agrees_with_libyaml(std::string(kCommonSample))); }

TEST_CASE("other YAML is left to libyaml") {
  for (const char* text :
       {"a: &x 1\n", "a: *x\n", "a: !!str 1\n", "a: >\n  b\n", "<<: {a: 1}\n", "on: 1\n", "a:\t1\n", "a: \"\\x41\"\n",
        "a: [1,\n  2]\n", "a: b: c\n", "a: 1\n b: 2\n", "a: .inf\n", "a: 1\n...\n"}) {
    CHECK_FALSE(agrees_with_libyaml(text));
  }
}

TEST_CASE("the quick reader never differs from libyaml on damaged text") {
  const Strings pieces = {"",   " ",  "  ", "\n", ":", ": ", "- ", "#", " #", "'",
                          "\"", "\\", "[",  "]",  "{", "}",  ",",  "|", "?",  "a"};
  std::mt19937 random(1);
  int taken = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text(kCommonSample);
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % text.size();
      const std::size_t length = random() % 3;
      text.replace(at, length, pieces[random() % pieces.size()]);
    }
    taken += agrees_with_libyaml(text) ? 1 : 0;
  }
  CHECK(taken > 200);
}

}  // namespace
}  // namespace rendergate
