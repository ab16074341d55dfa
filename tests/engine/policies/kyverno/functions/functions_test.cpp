#include "engine/base/regex.h"
#include "engine/base/unevaluated.h"
#include "tests/engine/policies/kyverno/functions/calls.h"

namespace rendergate::jmespath {

TEST_CASE("the text functions give what Kyverno 1.17 gives") {
  check_calls(R"json([
    [["compare", "a", "c"], -1],
    [["compare", "b", "b"], 0],
    [["equal_fold", "Étude", "éTUDE"], true],
    [["equal_fold", "a", "b"], false],
    [["to_upper", "straße é"], "STRAßE É"],
    [["to_lower", "ÀB"], "àb"],
    [["replace", "aaa", "a", "b", 2], "bba"],
    [["replace", "aaa", "a", "b", 0], "aaa"],
    [["replace", "aaa", "a", "b", -1], "bbb"],
    [["replace_all", "hé", "", "-"], "-h-é-"],
    [["replace_all", "", "", "-"], "-"],
    [["trim", "éaébé", "éb"], "a"],
    [["trim_prefix", "docker://a", "docker://"], "a"],
    [["split", "a,,b", ","], ["a", "", "b"]],
    [["split", "hé", ""], ["h", "é"]],
    [["split", "", ","], [""]],
    [["truncate", "héllo", 2], "hé"],
    [["truncate", "abc", -1], ""],
    [["to_boolean", "TRUE"], true],
    [["to_boolean", "1"], "error"],
    [["path_canonicalize", "//a/../../b/./c/"], "/b/c"],
    [["path_canonicalize", "a/../../b"], "../b"],
    [["path_canonicalize", ""], ""]
  ])json");
}

TEST_CASE("the matching functions give what Kyverno 1.17 gives") {
  check_calls(R"json([
    [["regex_match", "^1.5$", 1.5], true],
    [["regex_match", "(", "a"], "error"],
    [["regex_replace_all", "(a)(?<n>b)?", "ab a", "${1}x$n$1x$$${"], "axb$${ ax$${"],
    [["regex_replace_all", "a*", "baacé", "-"], "-b-c-é-"],
    [["regex_replace_all", "x", 123456789, "y"], "123456790"],
    [["regex_replace_all_literal", "^(a)", "aa", "$1"], "$1a"],
    [["pattern_match", "a*", "abc"], true],
    [["label_match", {"a": "b"}, {"a": "b", "c": "d"}], true],
    [["label_match", {"a": "*"}, {"a": "b"}], false],
    [["semver_compare", "1.2.3", ">= 1.0.0 <2.0.0"], true],
    [["semver_compare", "v1.2.3", "<0.0.1"], true],
    [["semver_compare", "1.2.3", "<1.0.0 || 1.x"], true],
    [["semver_compare", "1.2.3", "1.x.x"], false],
    [["semver_compare", "1.3.0", ">1.2.x"], true],
    [["semver_compare", "1.2.9", "<=1.2.x"], true],
    [["semver_compare", "2.0.0", "!1.x"], false],
    [["semver_compare", "1.2.3", "!1.2.3"], false],
    [["semver_compare", "1.0.0-rc.10", ">1.0.0-rc.9 <1.0.0"], true],
    [["semver_compare", "1.2.3", "^1.0.0"], "error"],
    [["semver_compare", "1.2.3", "~1.2.x"], false],
    [["semver_compare", "1.2.3", ">1.2"], "error"],
    [["semver_compare", "1.2.3", "1.2.3 ||"], "error"]
  ])json");
}

TEST_CASE("the arithmetic functions give what Kyverno 1.17 gives") {
  check_calls(R"json([
    [["add", 1, 2.5], 3.5],
    [["add", "1Gi", "512Mi"], "1536Mi"],
    [["add", "1h", "30m"], "error"],
    [["add", "1h", "30s"], "1h0m30s"],
    [["add", "1", 1], "error"],
    [["subtract", "1", "250m"], "750m"],
    [["multiply", "1Gi", 0.7], "751619276800m"],
    [["multiply", 1.5, "100m"], "150m"],
    [["multiply", "1h", 1.5], "1h30m0s"],
    [["multiply", "2", "2"], "error"],
    [["divide", "1Gi", 3], "357913941"],
    [["divide", "1.5Gi", 7], "230087533714285714n"],
    [["divide", "10", 4], "2"],
    [["divide", "1k", 3], "333"],
    [["divide", "1.0", 3], "300m"],
    [["divide", "100m", 0.3], "333m"],
    [["divide", "300m", "100m"], 2.9999999999999996],
    [["divide", "700m", "1"], 0.7000000000000001],
    [["divide", "1.5Gi", "1Gi"], 1.5],
    [["divide", "1h", 7], "8m34.285714285s"],
    [["divide", "1h", "90s"], 40],
    [["divide", 1, 0], "error"],
    [["modulo", -7, 3], -1],
    [["modulo", 1.5, 1], "error"],
    [["modulo", "5Gi", "2Gi"], "1Gi"],
    [["modulo", "1h", "7s"], "2s"],
    [["sum", ["100m", "1", "1Ki"]], "1025100m"],
    [["sum", []], 0],
    [["sum", [1, 2]], 3],
    [["round", 2.567, 2], 2.57],
    [["round", 1, -1], "error"]
  ])json");
}

TEST_CASE("the time functions give what Kyverno 1.17 gives") {
  check_calls(R"json([
    [["time_add", "2024-02-28T23:00:00.5+02:00", "25h"], "2024-03-01T00:00:00+02:00"],
    [["time_add", "2023-02-29T00:00:00Z", "1h"], "error"],
    [["time_utc", "2021-01-02T01:04:05+05:30"], "2021-01-01T19:34:05Z"],
    [["time_diff", "2021-01-02T00:00:00Z", "2021-01-01T00:00:00.25Z"], "-23h59m59.75s"],
    [["time_diff", "0001-01-01T00:00:00Z", "2021-01-01T00:00:00Z"], "2562047h47m16.854775807s"],
    [["time_after", "2021-01-01T00:00:00Z", "2021-01-01T00:30:00+01:00"], true],
    [["time_before", "2021-01-01T00:00:00Z", "2021-01-01T00:00:00Z"], false],
    [["time_between", "2021-01-02T00:00:00Z", "2021-01-01T00:00:00Z", "2021-01-03T00:00:00Z"], true],
    [["time_to_cron", "2023-02-02T15:04:05-07:00"], "4 15 2 2 4"],
    [["time_truncate", "2021-01-07T17:37:00+01:00", "168h"], "2021-01-04T01:00:00+01:00"],
    [["time_since", "2006-01-02", "2021-01-01", "2021-01-03"], "48h0m0s"],
    [["time_parse", "1", "1702691171"], "2023-12-16T01:46:11Z"],
    [["time_parse", "Mon Jan _2 15:04:05 MST 2006", "sat JAN  2 15:04:05 PST 2021"], "2021-01-02T15:04:05Z"],
    [["time_parse", "02 Jan 06 15:04 MST", "02 Jan 69 15:04 GMT+3"], "1969-01-02T18:04:00+03:00"],
    [["time_parse", "January 2, 2006 3:04PM -0700", "May 5, 2020 12:30AM -0330"], "2020-05-05T00:30:00-03:30"],
    [["time_parse", "2006 002", "2024 060"], "2024-02-29T00:00:00Z"],
    [["time_parse", "15:04:05.000", "01:02:03.45"], "error"],
    [["time_parse", "15:04", "7:30"], "0000-01-01T07:30:00Z"]
  ])json");
}

TEST_CASE("the collection functions give what Kyverno 1.17 gives") {
  check_calls(R"json([
    [["items", {"b": 1, "a": 2}, "k", "v"], [{"k": "a", "v": 2}, {"k": "b", "v": 1}]],
    [["items", ["x"], "k", "v"], [{"k": 0, "v": "x"}]],
    [["lookup", {"a": 1}, "b"], null],
    [["lookup", [1, 2], 1], 2],
    [["lookup", [1], -1], null],
    [["lookup", [1], 0.5], "error"],
    [["object_from_lists", ["a", 1, true], [1]], {"1": null, "a": 1, "true": null}],
    [["object_from_lists", [null], [1]], "error"]
  ])json");
}

TEST_CASE("the encoding functions give what Kyverno 1.17 gives") {
  check_calls(R"json([
    [["base64_encode", "hi"], "aGk="],
    [["base64_decode", "aGk="], "hi"],
    [["base64_decode", "aGk"], "error"],
    [["md5", "a"], "0cc175b9c0f1b6a831c399e269772661"],
    [["sha1", "a"], "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"],
    [["sha256", "a"], "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb"],
    [["parse_json", "[1.0, null]"], [1, null]],
    [["parse_json", "a: 1"], "error"],
    [["parse_yaml", "---\na: yes\n---\nb: 1"], {"a": true}],
    [["parse_yaml", ""], null],
    [["parse_yaml", "a: ["], "error"]
  ])json");
}

TEST_CASE("the reference functions give what Kyverno 1.17 gives") {
  check_calls(R"json([
    [["image_normalize", "nginx"], "docker.io/nginx:latest"],
    [["image_normalize", "team/app:1"], "docker.io/team/app:1"],
    [["image_normalize", "localhost:5000/a"], "localhost:5000/a:latest"],
    [["image_normalize", "Registry/a"], "Registry/a:latest"],
    [["image_normalize", "a.io/b:1@sha256:0000000000000000000000000000000000000000000000000000000000000000"],
     "a.io/b@sha256:0000000000000000000000000000000000000000000000000000000000000000"],
    [["image_normalize", "a.io/B"], "error"],
    [["image_normalize", "a@sha256:00"], "error"],
    [["image_normalize", ""], "error"],
    [["is_external_url", "http://127.0.0.1:80/a"], false],
    [["is_external_url", "https://u:p@[::1]/"], false],
    [["is_external_url", "http://172.31.0.1"], false],
    [["is_external_url", "http://192.0.2.1"], true]
  ])json");
}

TEST_CASE("functions that are not repeatable need a reading of the clock") {
  const Options options{.now = std::chrono::sys_days(std::chrono::year(2024) / 3 / 1)};
  for (const Json& row : yaml_list(R"(
- [[time_now], "2024-03-01T00:00:00Z"]
- [[time_now_utc], "2024-03-01T00:00:00Z"]
- [[time_since, "", "2024-02-29T00:00:00Z", ""], 24h0m0s]
- [[random, "a{3}"], aaa]
)")) {
    CHECK_THROWS_AS(call_function(row[0]), NotRepeatable);
    CHECK(call_function(row[0], options) == row[1]);
  }
}

TEST_CASE("random makes a text that matches its pattern") {
  const Options options{.now = std::chrono::system_clock::time_point()};
  for (const char* pattern : {"[0-9a-z]{8}", R"(^id-(ab|c[|)]|){2,5}\d?\.$)", R"((?i)(?:x+?)(?P<n>[^a-z]\pL).\Q(*\E)",
                              "[[:upper:]α-ω]{2,}a{b", "[α-ω]é", "(?i)[^a-z]{99}"}) {
    CAPTURE(pattern);
    CHECK(Regex(concat("^(?:", pattern, ")$")).found_in(text_of(call_function({"random", pattern}, options))));
  }
  CHECK(call_function({"random", "[a-z]{20}"}, options) != call_function({"random", "[a-z]{20}"}, options));
  for (const char* pattern : {"", "(", "[a"}) {
    CHECK_THROWS_AS(call_function({"random", pattern}, options), EvaluationError);
  }
}

TEST_CASE("a URL with a host name is unevaluated") {
  CHECK_THROWS_AS(call_function({"is_external_url", "https://example.test/"}), Unevaluated);
  CHECK(call_function({"is_external_url", "http://localhost:8080"}) == false);
}

TEST_CASE("a function's error does not show its arguments") {
  for (const Json& row : yaml_list(R"yaml(
- [[regex_match, "(hunter2", a], "invalid regular expression: missing )"]
- [[parse_yaml, "*hunter2"], argument 1 is not YAML]
- [[time_utc, hunter2], argument 1 is not an RFC 3339 time]
- [[add, 1Gi, 1], cannot combine a quantity with a number]
)yaml")) {
    CHECK_THROWS_WITH(call_function(row[0]), text_of(row[1]).c_str());
  }
}

}  // namespace rendergate::jmespath
