#include "engine/document/yaml_writer.h"

#include "tests/support/property.h"
#include "tests/support/yaml.h"

namespace rendergate {
namespace {

// Text made of the pieces that mean something to YAML.
std::string arbitrary_text() {
  static const Strings kPieces = {
      " ", "\n",   "\t", "\r",       "-",      "---",    "...",    ":",    "#",
      "?", ",",    "[",  "]",        "{",      "}",      "&",      "*",    "!",
      "|", ">",    "%",  "@",        "'",      "\"",     "\\",     "/",    "<<",
      "~", "null", "y",  "0",        "1",      "0x",     "e",      ".",    "_",
      "a", "é",    "😀",  "\xC2\x85", "\u2028", "\uFEFF", "\uFDD0", "\x7F", std::string(1, '\0')};
  return join(
      *rc::gen::resize(6, rc::gen::container<Strings>(rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(kPieces)))),
      "");
}

Json arbitrary_value(int depth) {
  switch (arbitrary_below(depth > 0 ? 10 : 6)) {
    case 0:
      return arbitrary_below(2) == 0 ? Json() : Json(*rc::gen::arbitrary<bool>());
    case 1:
      return *rc::gen::arbitrary<std::int64_t>();
    case 2:
      return json_number(std::ldexp(arbitrary_below(2000) - 1000, arbitrary_below(200) - 100));
    case 6:
    case 7: {
      Json::array_t items(arbitrary_below(4));
      std::ranges::generate(items, [&] { return arbitrary_value(depth - 1); });
      return items;
    }
    case 8:
    case 9: {
      Json map = Json::object();
      for (int left = arbitrary_below(4); left > 0; --left) {
        const std::string key = arbitrary_text();
        map[key] = arbitrary_value(depth - 1);
      }
      return map;
    }
    default:
      return arbitrary_text();
  }
}

TEST_CASE("what is written reads back as the same documents") {
  check_property(2000, [] {
    Documents written(2);
    for (Document& document : written) {
      const std::string key = arbitrary_text();
      document.value[key] = arbitrary_value(3);
    }
    const std::string text = to_yaml_stream(written);
    RC_LOG() << text;
    const Documents read = documents(text);
    RC_ASSERT(read.size() == written.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
      RC_ASSERT(to_json_text(read[i].value) == to_json_text(written[i].value));
    }
  });
}

TEST_CASE("output is block YAML with sorted keys") {
  CHECK(to_yaml(yaml(R"({b: [1, {c: null}], a: "one\ntwo\n", d: {}, e: 1e+30})")) ==
        "a: |\n  one\n  two\nb:\n- 1\n- c: null\nd: {}\ne: 1.0e+30\n");
  CHECK(to_yaml_stream(documents("a: 1\n---\nb: 2")) == "a: 1\n---\nb: 2\n");
}

TEST_CASE("a string is quoted if any YAML reader could take it for something else") {
  for (const std::string text : {"", "y", "off", "~", "0755", "1e3", "1e400", "12:30", "2001-01-01", "<<", "="}) {
    CHECK(to_yaml({{"a", text}}) == "a: \"" + text + "\"\n");
  }
  for (const std::string text : {"100m", "1Gi", "1.2.3", "nginx:1.27", "--flag"}) {
    CHECK(to_yaml({{"a", text}}) == "a: " + text + "\n");
  }
}

}  // namespace
}  // namespace rendergate
