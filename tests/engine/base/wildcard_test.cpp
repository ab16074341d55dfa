#include "engine/base/wildcard.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("wildcards match the whole text") {
  const StringMap matching = {{"", ""},       {"*", ""},       {"a*", "a"},   {"*:latest", "a:b:latest"},
                              {"a?c", "aéc"}, {"*a*b", "aab"}, {"\\*", "\\x"}};
  for (const auto& each : matching) {
    CHECK(matches_wildcard(each.first, each.second));
  }
  const StringMap differing = {{"", "a"}, {"?", ""}, {"?*", ""}, {"a", "A"}, {"*a", "ab"}, {"??", "é"}, {"[a]", "a"}};
  for (const auto& each : differing) {
    CHECK_FALSE(matches_wildcard(each.first, each.second));
  }
}

TEST_CASE("many stars do not backtrack without end") {
  CHECK_FALSE(matches_wildcard(join(Strings(50, "*a"), "") + "b", std::string(500, 'a')));
}

TEST_CASE("the first matching pattern is found") {
  const Strings patterns = {"kube-*", "*-system"};
  CHECK(find_wildcard(patterns, "kube-system") == patterns.data());
  CHECK(find_wildcard(patterns, "shop") == nullptr);
}

}  // namespace
}  // namespace rendergate
