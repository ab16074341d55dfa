#pragma once

#include <cstddef>
#include <functional>

namespace rendergate {

// How the process may use threads. Neither member can change a result.
struct Threading {
  std::size_t most_threads = 1;

  // A loop over batches stays on its own thread until this holds. Waking a second processor adds up to a quarter to the
  // CPU time of a short run, and saves little waiting.
  bool (*is_long_run)() = [] { return true; };
};

// Call it while no loop runs.
void set_threading(Threading threading);

// Calls `work` with each index below `count`. If calls throw, what the lowest index threw is rethrown once all threads
// have ended. A loop inside another stays on its thread.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

// Documents are quick to read, judge and write, so it takes this many to be worth a thread.
inline constexpr std::size_t kDocumentsPerBatch = 64;

// The same for documents. `work` gets the first index of a batch, and that after its last.
void for_each_batch_in_parallel(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

// The same, for work that keeps nothing from one document to the next.
void for_each_document_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace rendergate
