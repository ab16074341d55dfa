#include <doctest/doctest.h>

#include "tests/fuzz/policy_seeds.h"
#include "tests/fuzz/target.h"
#include "tests/support/gate.h"
#include "tests/support/yaml.h"

namespace rendergate::fuzz {

TEST_CASE("what each fuzz target expects holds for its seeds") {
  for (const Target& target : all_targets()) {
    for (const std::string& seed : target.seeds) {
      CAPTURE(seed);
      CHECK_NOTHROW(target.run(seed));
    }
  }
}

TEST_CASE("the fuzzer's policies load, so that it starts from inside their rules") {
  for (const std::string& seed : policy_seeds()) {
    CAPTURE(seed);
    CHECK(error_of([&] { judge_yaml({.policies = seed}); }) == "no error");
  }
}

}  // namespace rendergate::fuzz
