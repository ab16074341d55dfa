#pragma once

#include <chrono>
#include <filesystem>
#include <forward_list>
#include <optional>
#include <string>
#include <utility>

// The limit on a run's memory. The watchdog ends a run that nears it, since the kernel would end the whole container,
// and give no reason.
namespace rendergate {

// The container's limit in bytes, from the cgroup files below `root`.
std::optional<std::size_t> container_memory_limit(const std::filesystem::path& root = "/");

// Reads the container's limit, and $RENDERGATE_MEMORY_LIMIT, which wins over any other. Call it before any other thread
// starts. Throws Error if the variable is no quantity.
void read_memory_limits();

// For a run that judges one app: holds it to the 1 GiB that the sidecar is installed with.
void limit_memory_as_in_sidecar();

// Remembers the largest input, for the message.
void note_input_size(std::size_t bytes, std::string_view name);

struct MemoryReading {
  // Why the run must end. Empty while there is room.
  std::string problem;

  // How long the room that is left would last at the least.
  std::chrono::milliseconds safe_for;
};

// Allocates nothing while there is room, so the thread that asks needs no heap of its own.
MemoryReading check_memory();

// For a command's last use of a large value: the process ends sooner if it does not free the parts one by one.
template <typename Value>
const Value& leave_to_exit(Value value) {
  static auto& left = *new std::forward_list<Value>;
  return left.emplace_front(std::move(value));
}

}  // namespace rendergate
