#include "engine/document/json_parser.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("parse_json takes exactly one value") {
  CHECK(parse_json(" [1.0, \"\\u00e9\"]\n") == yaml("[1, é]"));
  CHECK(parse_json("null").has_value());
  for (const char* text : {"", "1 2", "{} {}", "{a: 1}", "[1,]", "1e400", "null null"}) {
    CHECK_FALSE(parse_json(text).has_value());
  }
}

TEST_CASE("a JSON stream keeps what it read before a problem, and does not echo the input") {
  const JsonStream stream = parse_json_stream("{}\n{\"password\": \"hunter2", "a.json");
  CHECK(stream.documents.size() == 1);
  CHECK(stream.end == 2);
  CHECK(stream.problem ==
        "a.json:2: invalid JSON: syntax error while parsing value - invalid string: missing closing quote");
}

}  // namespace
}  // namespace rendergate
