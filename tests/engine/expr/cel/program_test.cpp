#include "engine/expr/cel/program.h"

#include <doctest/doctest.h>

#include "engine/base/unevaluated.h"
#include "engine/document/json_parser.h"

namespace rendergate::cel {
namespace {

// `object` is a small Pod, `oldObject` is null, and reading `remote` throws.
class PodActivation final : public Activation {
 public:
  Value variable(std::string_view name) const override {
    if (name == "remote") {
      throw Unevaluated("no network", "give facts");
    }
    return name == "object" ? Value::borrow(pod_) : Value();
  }

 private:
  Json pod_ = parse_json(R"({"metadata": {"namespace": "shop", "labels": {"a-b": "x", "c.d/e": "y", "f__g": "z"}},
    "spec": {"containers": [{"name": "web", "ports": [80]}, {"name": "log"}]}})")
                  .value();
};

// The result as JSON, or the message of whatever went wrong.
std::string program_result(std::string_view text, bool unchecked = false) {
  try {
    const PodActivation activation;
    const Program program(text, {.variables = {"object", "oldObject", "remote"}, .unchecked = unchecked});
    const Value value = program.evaluate(activation);
    return value.is_error() ? "error: " + value.text() : to_json_text(value.to_json().value_or("no JSON form"));
  } catch (const SyntaxError& error) {
    return error.what();
  }
}

void check_programs(std::initializer_list<std::pair<std::string_view, std::string_view>> rows) {
  for (const auto& row : rows) {
    CAPTURE(row.first);
    CHECK(program_result(row.first) == std::string(row.second));
  }
}

std::string repeated_text(std::string_view part, std::size_t times) {
  return join(std::vector<std::string_view>(times, part), "");
}

TEST_CASE("CEL reads every form of literal") {
  check_programs({
      {"[0x1F, 7u, .5, 25e-1, -9223372036854775808, null,]", "[31,7,0.5,2.5,-9223372036854775808,null]"},
      {R"(['\x41\101\u00e9\n', r'\d', '''it's'''])", R"(["AAé\n","\\d","it's"])"},
      {R"([size(b'\xff'), size(bytes('\xff'))])", "[1,2]"},
      {"1e-400 == 0.0", "true"},
      {"1 + // one\n 2 * 3 - -1", "8"},
      {"Object{spec: Object.spec{replicas: 1 + 1, ?paused: optional.none()}}", R"({"spec":{"replicas":2}})"},
      {"[type(1) == int, type(duration('1s')) == google.protobuf.Duration]", "[true,true]"},
  });
}

TEST_CASE("CEL's errors are values") {
  check_programs({
      {"[object.absent && false, object.absent || true, true ? 1 : object.absent]", "[false,true,1]"},
      {"object.absent || false", "error: no such key: absent"},
      {"!(object.absent == 1)", "error: no such key: absent"},
      {"true && 1", "error: no such overload: _&&_(int)"},
      {"1 < 'a'", "error: no such overload: _<_(int, string)"},
      {"size(1)", "error: no such overload: size(int)"},
      {"object.spec.containers.exists(c, c.ports[0] == 80)", "true"},
      {"object.spec.containers.all(c, c.ports[0] == 80)", "error: no such key: ports"},
      {"object.spec.containers.exists_one(c, c.ports[0] == 80)", "error: no such key: ports"},
      {"[1].filter(x, x)", "error: no such overload: the condition of filter is int"},
  });
}

TEST_CASE("nothing in CEL rescues an unevaluated rule") {
  CHECK_THROWS_AS(program_result("remote || true"), Unevaluated);
  CHECK(program_result("true || remote") == "true");
}

TEST_CASE("CEL selects and indexes") {
  check_programs({
      {"[object.metadata.namespace, object.metadata.labels.`a-b`]", R"(["shop","x"])"},
      {"object.metadata.__namespace__", "error: no such key: __namespace__"},
      {"[has(object.spec), has(object.status), has(oldObject.spec)]", "[true,false,false]"},
      {"has(object.status.phase)", "error: no such key: status"},
      {"oldObject.spec", "error: no such key: spec"},
      {"object.spec.containers[2]", "error: index out of bounds: 2"},
      {"['a-b' in object.metadata.labels, 80.0 in object.spec.containers[0].ports, 1 in []]", "[true,true,false]"},
  });
}

TEST_CASE("CEL's optionals") {
  check_programs({
      {"[object.?status.phase.orValue('new'), oldObject.?spec.orValue(1), object.spec.orValue(1) == object.spec]",
       R"(["new",1,true])"},
      {"[?object.spec.containers[?5].name, ?object.spec.containers[?1].name]", R"(["log"])"},
      {"object.?spec.optMap(s, size(s.containers)).value()", "2"},
      {"object.?spec.optFlatMap(s, s.?volumes).or(optional.of(3)).value()", "3"},
      {"optional.unwrap([optional.ofNonZeroValue(''), optional.ofNonZeroValue(0.0), optional.of(0)])", "[0]"},
      {"object.absent.?a.orValue(1)", "error: no such key: absent"},
      {"optional.none().value()", "error: optional.none() dereference"},
  });
}

TEST_CASE("CEL's macros") {
  check_programs({
      {"[1, 2, 3].map(x, x > 1, [x].map(x, x * 2)[0] + x)", "[6,9]"},
      {"object.metadata.labels.filter(k, k < 'd')", R"(["a-b","c.d/e"])"},
      {"['a', 'b'].transformList(i, v, v + string(i))", R"(["a0","b1"])"},
      {"{'a': 1, 'b': 2}.transformMap(k, v, v > 1, v * 2)", R"({"b":4})"},
      {"{'a': 'b'}.transformMapEntry(k, v, {v: k})", R"({"b":"a"})"},
      {"object.spec.containers.sortBy(c, c.name).map(c, c.name)", R"(["log","web"])"},
      {"[1, 'a'].sortBy(x, x)", "error: sortBy needs keys of one type that has an order"},
      {"cel.bind(math, [-1], math.abs(math[0]) + math.size())", "2"},
      {"cel.bind(object, 1, object + 1)", "2"},
  });
}

TEST_CASE("a mistake in CEL is found at load, with a caret") {
  check_programs({
      {"true &&\n  objet.a", "unknown variable \"objet\"; did you mean \"object\"?\n    objet.a\n    ^"},
      {"'é'.startWith('a')",
       "unknown function \"startWith\"; did you mean \"startsWith\"?\n  'é'.startWith('a')\n      ^"},
      {"math.flor(1.0)", "unknown function \"math.flor\"; did you mean \"math.floor\"?\n  math.flor(1.0)\n       ^"},
      {"optional.of()",
       "wrong number of arguments for \"optional.of\"; use optional.of(any)\n  optional.of()\n           ^"},
      {"[].all(x)", "wrong number of arguments for \"all\"\n  [].all(x)\n     ^"},
      {"[].all(1, true)", "expected a name for the variable\n  [].all(1, true)\n         ^"},
      {"(1 +\n", "expected a value, found the end\n  (1 +\n      ^"},
      {"1 = 1", "unexpected character \"=\"\n  1 = 1\n    ^"},
      {"'a", "the string is not closed\n  'a\n  ^"},
      {"1e400", "the number is out of range\n  1e400\n  ^"},
      {"9223372036854775808", "the number is out of range\n  9223372036854775808\n  ^"},
  });
  CHECK(program_result(R"('\d')").starts_with("invalid escape"));
}

TEST_CASE("unchecked CEL fails only on a name that it evaluates") {
  CHECK(program_result("nope || nope(1) || true", true) == "true");
  CHECK(program_result("nope", true) == "error: unknown variable \"nope\"");
}

TEST_CASE("CEL limits nesting and cost, but not the length of a chain") {
  CHECK(program_result(repeated_text("1 + ", 20'000) + "1") == "20001");
  CHECK(program_result(repeated_text("false || ", 20'000) + "true") == "true");
  CHECK(program_result(repeated_text("(", 249) + "1" + repeated_text(")", 249)) == "1");
  for (const std::string& text :
       {repeated_text("[", 5000), "object" + repeated_text(".a", 5000), repeated_text("true ? 1 : ", 5000)}) {
    CHECK(program_result(text).starts_with("the expression is past the nesting limit of 250 levels"));
  }
  const std::string doubling = "cel.bind(s, '" + repeated_text("x", 100'000) + "', " +
                               repeated_text("cel.bind(s, [s, s], ", 40) + "s == s" + repeated_text(")", 41);
  CHECK_THROWS_AS(program_result(doubling + " || true"), CostExceeded);
}

}  // namespace
}  // namespace rendergate::cel
