#include "engine/base/version_range.h"

#include <doctest/doctest.h>

namespace rendergate {

TEST_CASE("a version range holds the versions that it does in Helm") {
  struct Row {
    std::string range;
    Strings inside;
    Strings outside;
  };
  const std::vector<Row> rows{
      {"1.2.3", {"1.2.3", "v1.2.3", "1.2.3+build"}, {"1.2.4", "1.2.3-rc.1"}},
      {"*", {"0.0.0", "9"}, {"1.0.0-rc.1"}},
      {"1.x", {"1.0.0", "1.9"}, {"0.9.0", "2.0.0"}},
      {"v1.2", {"1.2.9"}, {"1.3.0"}},
      {"~1.2.3", {"1.2.3", "1.2.9"}, {"1.2.2", "1.3.0"}},
      {"~>1", {"1.9.0"}, {"2.0.0"}},
      {"^1.2.3", {"1.9.0"}, {"1.2.2", "2.0.0"}},
      {"^0.2.3", {"0.2.9"}, {"0.3.0"}},
      {"^0.0.3", {"0.0.3"}, {"0.0.4"}},
      {"^0", {"0.9.0"}, {"1.0.0"}},
      {">1.2", {"1.3.0"}, {"1.2.9"}},
      {"<=1.2", {"1.2.9"}, {"1.3.0"}},
      {"!=1.x", {"2.0.0"}, {"1.4.0"}},
      {">= 1.2, < 2 != 1.5.0", {"1.2.0"}, {"1.5.0", "2.0.0"}},
      {"1.2 - 1.4 || 3", {"1.4.9", "3.1.0"}, {"1.5.0"}},
      {">=1.19-0", {"v1.29.3-eks-adc7111"}, {"1.18.9-gke.1"}},
      {">=1.0.0-0 <2.0.0", {"1.5.0-rc.1"}, {"2.0.0"}},
  };
  for (const Row& row : rows) {
    for (const std::string& version : row.inside) {
      CHECK_MESSAGE(version_in_range(version, row.range) == true, version, " in ", row.range);
    }
    for (const std::string& version : row.outside) {
      CHECK_MESSAGE(version_in_range(version, row.range) == false, version, " in ", row.range);
    }
  }
}

TEST_CASE("what is no version or no range has no answer") {
  for (const std::string range : {"", "main", ">=", "1 ||", "1,", "1.2.3.4", "<>1", "- 1", "99999999999999999999"}) {
    CHECK_MESSAGE(!version_in_range("1.0.0", range).has_value(), range);
  }
  CHECK(!version_in_range("1.x", "*").has_value());
}

TEST_CASE("the newest version in a range keeps its spelling") {
  CHECK(newest_in_range({"v1.9.0", "latest", "v1.10.0", "1.11.0-rc.1", "2.0.0"}, "1.x") == "v1.10.0");
  CHECK(!newest_in_range({"2.0.0"}, "1.x").has_value());
}

}  // namespace rendergate
