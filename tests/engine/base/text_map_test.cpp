#include "engine/base/text_map.h"

#include "tests/support/property.h"

namespace rendergate {
namespace {

// Of every length that is compared in its own way, and differing at the start, in the middle or at the end.
std::string arbitrary_key() {
  const Strings shapes = {"", "#", "a#", "a#c", "#bcd", "abcd#", "abcde#ghijk", "\xC3\xA9#"};
  return replace_all(arbitrary_one(shapes), "#", std::string(1, static_cast<char>('a' + arbitrary_below(20))));
}

TEST_CASE("a TextMap holds what a std::map would, in its order, both while it is short and once it is long") {
  std::size_t longest = 0;
  check_property(40, [&] {
    TextMap<int> map;
    std::map<std::string, int> model;
    for (int step = arbitrary_below(250); step > 0; --step) {
      const std::string key = arbitrary_key();
      RC_ASSERT(map.contains(key) == model.contains(key));
      if (const int action = arbitrary_below(20); action < 16) {
        RC_ASSERT((map[key] += step) == (model[key] += step));
      } else if (action < 19) {
        map.erase(key);
        model.erase(key);
      } else {
        const auto is_unwanted = [&](const auto& entry) { return entry.second % 16 == step % 16; };
        map = TextMap<int>(map);
        map.erase_if(is_unwanted);
        std::erase_if(model, is_unwanted);
      }
      longest = std::max(longest, map.size());
    }
    RC_ASSERT(std::ranges::equal(map, model));
  });
  CHECK(longest > 60);
}

TEST_CASE("an entry of a TextMap stays where it is while others come and go") {
  TextMap<int> map;
  const int* kept = &map["kept"];
  for (int i = 0; i < 100; ++i) {
    map[std::to_string(i)] = i;
    map.erase(std::to_string(i / 2));
  }
  CHECK(map.find("kept") == kept);
  CHECK_THROWS_AS(map.at("0"), std::out_of_range);
}

}  // namespace
}  // namespace rendergate
