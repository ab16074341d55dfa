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

std::atomic<std::size_t> thread_limit = 1;
thread_local bool shares_a_loop = false;

}  // namespace

void set_thread_limit(std::size_t threads) { thread_limit = std::max<std::size_t>(threads, 1); }

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t batch) {
  const std::size_t threads = shares_a_loop ? 1 : std::min(thread_limit.load(), count / batch);
  if (threads <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      work(index);
    }
    return;
  }
  std::vector<std::exception_ptr> failures((count + batch - 1) / batch);
  std::atomic<std::size_t> next = 0;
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
