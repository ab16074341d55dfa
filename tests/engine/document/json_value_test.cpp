#include "engine/document/json_value.h"

#include <nlohmann/json.hpp>

#include "engine/base/parallel.h"
#include "tests/support/property.h"
#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("a copy shares what neither it nor the original has written to") {
  const Json original = yaml("{a: {b: [1]}, c: {d: text}}");
  Json copy = original;
  CHECK(copy.is_copy_of(original));
  copy["a"]["b"].push_back(2);
  CHECK(original == yaml("{a: {b: [1]}, c: {d: text}}"));
  CHECK(copy == yaml("{a: {b: [1, 2]}, c: {d: text}}"));
  CHECK(field(copy, "c").is_copy_of(original["c"]));
}

TEST_CASE("a write through a reference that is older than a copy does not reach the copy") {
  Json value = yaml("{a: {b: [1]}}");
  Json::array_t& items = value["a"]["b"].writable_items();
  const Json copy = value;
  items.clear();
  CHECK(copy == yaml("{a: {b: [1]}}"));
  CHECK(value == yaml("{a: {b: []}}"));
}

TEST_CASE("a value can be given a part of itself, or become one") {
  Json value = yaml("{a: {b: [1]}}");
  value.set("self", value);
  CHECK(value == yaml("{a: {b: [1]}, self: {a: {b: [1]}}}"));
  value = value["a"]["b"];
  value.push_back(value);
  CHECK(value == yaml("[1, [1]]"));
}

TEST_CASE("a write to a value of another type is refused") {
  Json text = "text";
  CHECK_THROWS_AS(text.set("a", 1), std::logic_error);
  CHECK_THROWS_AS(text.push_back(1), std::logic_error);
  CHECK_THROWS_AS(std::as_const(text)[0], std::logic_error);
  CHECK(text == "text");
}

TEST_CASE("braces make a map of pairs, and a list of anything else") {
  CHECK(to_json_text({{"b", 1}, {"a", {1, 2}}}) == R"({"a":[1,2],"b":1})");
  CHECK(to_json_text({"a", 1}) == R"(["a",1])");
  CHECK(to_json_text(Json::array({{"a", 1}})) == R"([["a",1]])");
}

TEST_CASE("numbers compare by value, whatever their type") {
  CHECK(Json(1) == Json(1.0));
  CHECK(Json(1U) == Json(1));
  CHECK(Json(-1) < Json(UINT64_MAX));
  CHECK(Json(INT64_MAX - 1) < Json(INT64_MAX));
  CHECK(Json(1) != Json(true));
}

TEST_CASE("threads change their own copies of one value") {
  const Json original = yaml("{a: {b: [text]}}");
  Json::array_t copies(2000);
  set_threading({4});
  for_each_in_parallel(copies.size(), [&](std::size_t i) {
    copies[i] = original;
    copies[i]["a"]["b"].push_back(i);
  });
  set_threading({1});
  CHECK(original == yaml("{a: {b: [text]}}"));
  CHECK(copies[1999] == yaml("{a: {b: [text, 1999]}}"));
}

// The same value in both types.
struct Twins {
  Json own;
  nlohmann::json model;
};

Twins arbitrary_leaf() {
  const std::string text = arbitrary_one({"null", "true", "false", "-3", "2", "1.5", "1e+300", R"("a")", "[]", "{}",
                                          R"("\"\\\n\u0001\u007fé")", R"({"a": [1], "b": {"a": 2}})"});
  return {yaml(text), nlohmann::json::parse(text)};
}

void write_somewhere(Json& own, nlohmann::json& model, const Twins& value) {
  const std::string key = arbitrary_one({"a", "b", "c"});
  const int action = arbitrary_below(6);
  if (own.is_object() && action < 3) {
    write_somewhere(own[key], model[key], value);
  } else if (own.is_object() && action == 3) {
    own.erase(key);
    model.erase(key);
  } else if (own.is_object()) {
    own.set(key, value.own);
    model[key] = value.model;
  } else if (own.is_array() && action < 3) {
    write_somewhere(own[action], model[action], value);
  } else if (own.is_array()) {
    own.push_back(value.own);
    model.push_back(value.model);
  } else {
    own = value.own;
    model = value.model;
  }
}

TEST_CASE("values that are written into one another print and compare as nlohmann/json's deep copies do") {
  check_property(150, [] {
    std::array<Twins, 3> values;
    for (int step = arbitrary_below(25); step > 0; --step) {
      const Twins written = arbitrary_below(2) == 0 ? arbitrary_leaf() : values.at(arbitrary_below(values.size()));
      Twins& target = values.at(arbitrary_below(values.size()));
      write_somewhere(target.own, target.model, written);
    }
    for (const auto& [own, model] : values) {
      RC_ASSERT(to_json_text(own) == model.dump());
      RC_ASSERT(to_json_text(own, 2) == model.dump(2));
      RC_ASSERT((own == values[0].own) == (model == values[0].model));
    }
  });
}

}  // namespace
}  // namespace rendergate
