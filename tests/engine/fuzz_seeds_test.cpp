#include <doctest/doctest.h>

#include "tests/fuzz/target.h"

namespace rendergate::fuzz {

TEST_CASE("what each fuzz target expects holds for its seeds") {
  for (const Target& target : all_targets()) {
    for (const std::string& seed : target.seeds) {
      CAPTURE(seed);
      CHECK_NOTHROW(target.run(seed));
    }
  }
}

}  // namespace rendergate::fuzz
