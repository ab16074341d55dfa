#include "engine/base/text.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("text is joined, split and trimmed") {
  CHECK(concat("a", ':', -12, std::string("b")) == "a:-12b");
  CHECK(join(split("a,,b,", ","), "|") == "a||b|");
  CHECK(split("", ",").size() == 1);
  CHECK(split("ab", "").size() == 1);
  CHECK(trim(" \ta b\r\n") == "a b");
  CHECK(trim("  ").empty());
  CHECK(replace_all("aaa", "aa", "b") == "ba");
  CHECK(ascii_lower("@AZ[É") == "@az[É");
  CHECK(ascii_upper("`az{é") == "`AZ{é");
  CHECK(count_of(1, "pod") == "1 pod");
  CHECK(count_of(0, "pod") == "0 pods");
}

TEST_CASE("quoted text holds no control character") { CHECK(quote("a\"\\\n\t\x1b\x7fé") == R"("a\"\\\n\t\x1b\x7fé")"); }

TEST_CASE("a number is the whole text") {
  CHECK(parse_integer("+12") == 12);
  CHECK(parse_integer("-ff", 16) == -255);
  CHECK(parse_float("+1.5e3") == 1500.0);
  for (const char* text : {"", "+", "+-1", "++1", " 1", "1 ", "1x", "1e999"}) {
    CHECK_FALSE(parse_integer(text));
    CHECK_FALSE(parse_float(text));
  }
  CHECK_FALSE(parse_integer("9223372036854775808"));
}

TEST_CASE("a suggestion is made only for a near miss") {
  const std::vector<std::string_view> words = {"match", "mutate", "validate"};
  CHECK(did_you_mean("valdiate", words) == R"(; did you mean "validate"?)");
  CHECK(closest_word("MATCH", words) == "match");
  CHECK_FALSE(closest_word("generate", words));
  CHECK_FALSE(closest_word("", words));
}

}  // namespace
}  // namespace rendergate
