#pragma once

#include <cstddef>
#include <functional>

namespace rendergate {

// Calls `work` with each index below `count`, on as many threads as there are processors. If any call throws, the one
// with the lowest index is rethrown once all have ended.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace rendergate
