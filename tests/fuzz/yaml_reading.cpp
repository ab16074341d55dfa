#include "engine/base/error.h"
#include "engine/document/common_yaml.h"
#include "engine/document/yaml_parser.h"
#include "engine/document/yaml_reader.h"
#include "engine/document/yaml_writer.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/target.h"

namespace rendergate::fuzz {
namespace {

void append_lines(std::string& out, const Json& value, const LineTable& lines, LineTable::Place place) {
  out += concat(' ', lines.line_of(place));
  for (std::size_t i = 0; i < items_of(value).size(); ++i) {
    append_lines(out, value[i], lines, LineTable::child(place, i));
  }
  for (const auto& [key, member] : members_of(value)) {
    append_lines(out, member, lines, LineTable::child(place, key));
  }
}

std::string value_and_lines(const Document& document) {
  std::string out = to_json_text(document.value);
  if (!document.value.is_null()) {
    out += concat(" from line ", document.source.line, ':');
    append_lines(out, document.value, *document.source.lines, document.source.root);
  }
  return out;
}

std::string values_of(const Documents& documents) {
  std::string out;
  for (const Document& document : documents) {
    out += to_json_text(document.value) + '\n';
  }
  return out;
}

void read_yaml(const std::string& input) {
  const std::string text = input.ends_with('\n') ? input : input + '\n';
  JsonPool pool;
  if (const std::optional<Document> common = read_common_yaml(text, "f", 3, pool)) {
    expect_same(value_and_lines(*common), value_and_lines(YamlParser("f").parse(text, 3)), "both readers agree");
  }
  Documents documents;
  try {
    documents = read_documents(input, "f");
  } catch (const Error& error) {
    expect(std::string_view(error.what()).starts_with("f:"), "an error names the file");
    return;
  }
  // Only maps are ever written to a stream.
  std::erase_if(documents, [](const Document& document) { return members_of(document.value).empty(); });
  expect_same(values_of(read_documents(to_yaml_stream(documents), "f")), values_of(documents),
              "what was read survives a write and a read");
}

}  // namespace

Target yaml_reading_target() {
  const std::string deep = std::string(198, '[') + std::string(198, ']');
  return {
      "yaml-reading",
      read_yaml,
      {"a: 1\nb:\n- c: d # e\n  f: 'g''h'\n- - \"i\\n\"\n  - j\n    k\nl:\n  m:\n",
       "a: |\n  b\n\n   c\n\nd: |-\n e\nf: |+\n g\n\n", "- |\n  a\n# b\n- c: |\n    d\n  e: f\n",
       "---\na: [b, {c: 1, \"d\": []}, 'e']\n", "a: >-\n  b\n  c\n? [d]\n: e\n",
       "a: &x {b: 1}\nc: {<<: [*x], d: *x}\n---\ne: !!binary YQ==\n...\n",
       "a: [0x1F, 0o17, 017, 0b1, 1_0, -.5e3, 1e400, 18446744073709551615, ~, No, 12:30]\n1.5: 2001-01-01\n",
       "a: !!float 1\nb: !!timestamp 2001-01-01 1:2:3\nc: !!str 1\n", R"({"a": [1.0, "\ud83d\ude00"]} {"b": null})",
       std::string("\xFF\xFE"
                   "a\0:\0 \0"
                   "1\0",
                   10),
       "\xEF\xBB\xBF# a\r\n---\r\nb: c\r\n", "a: " + deep, std::string(1000, 'k') + ": v"},
      joined(words_in("--- ... << !!int !!str !!null !!bool !!map !!seq &x *x |- |+ |2 >+ .inf .nan null true 0x "
                      "\\x \\u '' \"\" {} [] %YAML \xC2\x85 \xC2\xA0 \u2028 \uFEFF"),
             {": ", ":\n", "- ", "-\n", "\n ", "\n  ", "\n    ", "\n- ", "\n  - ", " #", "? ", ", ", ": |\n", "a: "})};
}

}  // namespace rendergate::fuzz
