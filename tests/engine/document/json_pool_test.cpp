#include "engine/document/json_pool.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("what documents repeat is held once, and a write changes one place") {
  Documents read = documents("a:\n  limits: {cpu: 1, gpu: [x]}\n---\nb:\n  limits:\n    gpu:\n    - x\n    cpu: 1\n");
  CHECK(field(read[0].value, "a").is_copy_of(field(read[1].value, "b")));
  read[0].value["a"]["limits"]["gpu"].push_back("y");
  CHECK(read[0].value == yaml("{a: {limits: {cpu: 1, gpu: [x, 'y']}}}"));
  CHECK(read[1].value == yaml("{b: {limits: {cpu: 1, gpu: [x]}}}"));
}

TEST_CASE("the pool keeps apart values whose hashes are the same") {
  const std::string text = R"([{"a":1},{"b":1},{"a":true},[0],[null],[false],[0.5],[1.5],[],{},""])";
  CHECK(to_json_text(field(documents("all: " + replace_all(text, ":", ": ") + '\n')[0].value, "all")) == text);
}

TEST_CASE("the pool's values outlast its forgetting them") {
  JsonPool pool;
  Json::array_t texts;
  for (int i = 0; i < 10'000; ++i) {
    texts.push_back(pool.text(std::to_string(i)));
  }
  const Json list = pool.list(texts);
  CHECK(list.size() == 10'000);
  CHECK(list[0] == "0");
  CHECK(list[9'999] == "9999");
}

}  // namespace
}  // namespace rendergate
