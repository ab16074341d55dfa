#pragma once

#include <cstddef>
#include <functional>

namespace rendergate {

// How many threads the process may keep busy. It is 1 until it is set.
void set_thread_limit(std::size_t threads);

// Documents are quick to read, judge and write, so it takes this many to be worth a thread.
inline constexpr std::size_t kDocumentsPerBatch = 64;

// Calls `work` with each index below `count`, handing them to the threads `batch` at a time. If calls throw, what the
// lowest index threw is rethrown once all threads have ended. A loop inside another stays on its thread.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t batch = 1);

}  // namespace rendergate
