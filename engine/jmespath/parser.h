#pragma once

#include <cstddef>
#include <string_view>

#include "engine/jmespath/node.h"

namespace rendergate::jmespath {

inline constexpr std::size_t kMaxExpressionDepth = 250;

// Takes the standard's syntax and Kyverno's. Throws SyntaxError.
Node parse_expression(std::string_view text);

}  // namespace rendergate::jmespath
