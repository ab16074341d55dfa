#pragma once

#include <cstddef>
#include <string_view>

namespace rendergate {

// As `text.find`, but in linear time whatever the two hold. `from` is at most the size of the text.
std::size_t find_bytes(std::string_view text, std::string_view part, std::size_t from = 0);

}  // namespace rendergate
