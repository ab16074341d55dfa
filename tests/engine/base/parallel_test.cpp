#include "engine/base/parallel.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

struct FourThreads {
  FourThreads() { set_thread_limit(4); }
  FourThreads(const FourThreads&) = delete;
  FourThreads& operator=(const FourThreads&) = delete;
  ~FourThreads() { set_thread_limit(1); }
};

TEST_CASE_FIXTURE(FourThreads, "a parallel loop visits each index once, also inside another") {
  std::vector<int> visits(std::size_t{103} * 7);
  const auto visit_row = [&](std::size_t row) {
    for_each_in_parallel(7, [&](std::size_t i) { ++visits[row * 7 + i]; });
  };
  for_each_in_parallel(103, visit_row, 10);
  CHECK(visits == std::vector<int>(visits.size(), 1));
}

TEST_CASE_FIXTURE(FourThreads, "a parallel loop throws what the lowest index threw") {
  const auto fail_from_37 = [](std::size_t i) {
    if (i >= 37) {
      throw Error(concat(i));
    }
  };
  CHECK(error_of([&] { for_each_in_parallel(1000, fail_from_37, 4); }) == "37");
}

}  // namespace
}  // namespace rendergate
