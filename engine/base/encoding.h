#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rendergate {

std::string base64_encode(std::string_view bytes);

// Standard, padded base64. Line breaks are ignored.
std::optional<std::string> base64_decode(std::string_view text);

std::string hex_encode(std::string_view bytes);

}  // namespace rendergate
