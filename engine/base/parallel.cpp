#include "engine/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace rendergate {
namespace {

Threading allowed;
thread_local bool shares_a_loop = false;

// Gives the number of whole batches that it got through.
std::size_t work_alone(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t batch) {
  std::size_t turn = 0;
  for (; batch > 1 && turn < count / batch && !allowed.is_long_run(); ++turn) {
    for (std::size_t index = turn * batch; index < (turn + 1) * batch; ++index) {
      work(index);
    }
  }
  return turn;
}

}  // namespace

void set_threading(Threading threading) { allowed = threading; }

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t batch) {
  const std::size_t first_turn = work_alone(count, work, batch);
  const std::size_t threads = shares_a_loop ? 1 : std::min(allowed.most_threads, count / batch - first_turn);
  if (threads <= 1) {
    for (std::size_t index = first_turn * batch; index < count; ++index) {
      work(index);
    }
    return;
  }
  std::vector<std::exception_ptr> failures((count + batch - 1) / batch);
  std::atomic<std::size_t> next = first_turn;
  const auto take_turns = [&] {
    shares_a_loop = true;
    for (std::size_t turn = next++; turn < failures.size(); turn = next++) {
      try {
        for (std::size_t index = turn * batch; index < std::min(count, (turn + 1) * batch); ++index) {
          work(index);
        }
      } catch (...) {
        failures[turn] = std::current_exception();
        // Every lower turn has been taken, and no higher one can change what is thrown.
        next = failures.size();
      }
    }
    shares_a_loop = false;
  };
  {
    std::vector<std::jthread> helpers;
    helpers.reserve(threads);
    try {
      while (helpers.size() + 1 < threads) {
        helpers.emplace_back(take_turns);
      }
    } catch (const std::system_error&) {
      // A container may allow fewer threads than processors. Those that started do all the work.
    }
    take_turns();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) {
      std::rethrow_exception(failure);
    }
  }
}

}  // namespace rendergate
