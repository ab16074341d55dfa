#include "engine/document/json.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("what is absent or of another type reads as empty") {
  const Json value = yaml("{a: {b: text, c: [1], d: null}}");
  CHECK(text_at(value, "a", "b") == "text");
  CHECK(text_at(value, "a", "c").empty());
  CHECK(items_at(value, "a", "b", "deeper").empty());
  CHECK(members_at(value, "a", "c").empty());
  CHECK(integer_of(field(value, "a", "b"), 7) == 7);
  CHECK(find_field(field(value, "a"), "d") != nullptr);
  CHECK(find_field(value, "d") == nullptr);
}

TEST_CASE("fields are made and erased") {
  Json value = yaml("{a: 1, b: 2}");
  ensure_field(value, "a", "c") = 3;
  value.erase("b");
  value.erase("absent");
  CHECK(value == yaml("{a: {c: 3}}"));
}

TEST_CASE("fields are set, merged and patched") {
  const auto after = [](void (*change)(Json&, const Json&)) {
    Json value = yaml("{a: {b: 1, c: 2}, d: 3, e: 4}");
    change(value, yaml("{a: {b: null}, d: {f: 5}, e: null}"));
    return value;
  };
  CHECK(after(set_fields) == yaml("{a: {b: null}, d: {f: 5}, e: null}"));
  CHECK(after(merge_fields) == yaml("{a: {b: null, c: 2}, d: {f: 5}, e: null}"));
  CHECK(after(apply_merge_patch) == yaml("{a: {c: 2}, d: {f: 5}}"));
}

TEST_CASE("values of different types have an order") {
  CHECK(std::ranges::is_sorted(yaml_list("[null, false, true, -1, 0.5, 1, {}, {a: 1}, {a: 2}, [], [1], [1, 0], a, b]"),
                               std::less_equal()));
}

TEST_CASE("a whole float becomes the integer that Go prints") {
  CHECK(to_json_text(json_number(3.0)) == "3");
  CHECK(to_json_text(json_number(-0.0)) == "0");
  CHECK(to_json_text(json_number(0.5)) == "0.5");
  CHECK(to_json_text(json_number(1e18)) == "1000000000000000000");
  CHECK(to_json_text(json_number(-1234567890123456789.0)) == "-1234567890123456800");
  CHECK(json_number(1e19).is_number_float());
}

TEST_CASE("a long value is cut short for a message") {
  CHECK(brief(std::string(500, 'a')) == '"' + std::string(159, 'a') + "...");
}

}  // namespace
}  // namespace rendergate
