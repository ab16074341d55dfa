#include "engine/base/parallel.h"

#include <thread>

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

struct FourThreads {
  FourThreads() { set_threading({4}); }
  FourThreads(const FourThreads&) = delete;
  FourThreads& operator=(const FourThreads&) = delete;
  ~FourThreads() { set_threading({1}); }
};

TEST_CASE_FIXTURE(FourThreads, "a parallel loop visits each index once, also inside another") {
  std::vector<int> visits(std::size_t{103} * 7);
  const auto visit_row = [&](std::size_t row) {
    for_each_in_parallel(7, [&](std::size_t i) { ++visits[row * 7 + i]; });
  };
  for_each_in_parallel(103, visit_row);
  CHECK(visits == std::vector<int>(visits.size(), 1));
}

TEST_CASE_FIXTURE(FourThreads, "a loop over batches starts alone, and visits each index once if others join") {
  static int questions = 0;
  questions = 0;
  set_threading({4, [] { return ++questions > 3; }});
  std::vector<std::vector<std::thread::id>> visitors(1003);
  for_each_document_in_parallel(visitors.size(),
                                [&](std::size_t i) { visitors[i].push_back(std::this_thread::get_id()); });
  CHECK(questions == 4);
  CHECK(std::ranges::all_of(visitors, [](const auto& each) { return each.size() == 1; }));
  CHECK(std::count(visitors.begin(), visitors.begin() + 3 * kDocumentsPerBatch,
                   std::vector{std::this_thread::get_id()}) == 3 * kDocumentsPerBatch);
}

TEST_CASE_FIXTURE(FourThreads, "a parallel loop throws what the lowest index threw") {
  const auto fail_from_37 = [](std::size_t i) {
    if (i >= 37) {
      throw Error(concat(i));
    }
  };
  CHECK(error_of([&] { for_each_in_parallel(1000, fail_from_37); }) == "37");
  CHECK(error_of([&] { for_each_document_in_parallel(1000, fail_from_37); }) == "37");
}

}  // namespace
}  // namespace rendergate
