#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "engine/base/parallel.h"

namespace rendergate {

// The container's CPU limit in whole processors, at least 1, from the cgroup files (version 1 or 2) below `root`.
std::optional<std::size_t> cpu_limit(const std::filesystem::path& root = "/");

// $RENDERGATE_THREADS from the start. Else, once the run has lasted, the processors that this process may run on,
// within the container's limit. Under `ulimit -d` or `ulimit -v` that is one.
Threading usable_threads();

}  // namespace rendergate
