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

}  // namespace

void set_threading(Threading threading) { allowed = threading; }

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  const std::size_t threads = shares_a_loop ? 1 : std::min(allowed.most_threads, count);
  if (threads <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      work(index);
    }
    return;
  }
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    shares_a_loop = true;
    for (std::size_t turn = next++; turn < failures.size(); turn = next++) {
      try {
        work(turn);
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

void for_each_batch_in_parallel(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t batches = (count + kDocumentsPerBatch - 1) / kDocumentsPerBatch;
  const auto work_on = [&](std::size_t batch) {
    work(batch * kDocumentsPerBatch, std::min(count, (batch + 1) * kDocumentsPerBatch));
  };
  std::size_t done = 0;
  while (done < batches && !allowed.is_long_run()) {
    work_on(done++);
  }
  for_each_in_parallel(batches - done, [&](std::size_t i) { work_on(done + i); });
}

void for_each_document_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  for_each_batch_in_parallel(count, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      work(index);
    }
  });
}

}  // namespace rendergate
