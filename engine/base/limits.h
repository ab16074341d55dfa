#pragma once

#include <cstddef>

namespace rendergate {

inline constexpr std::size_t kMaxInputBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kMaxAliasBytes = std::size_t{64} << 20U;
inline constexpr std::size_t kMaxDocumentDepth = 200;

}  // namespace rendergate
