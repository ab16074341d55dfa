#pragma once

#include <string_view>

namespace rendergate {

// Throws Error unless every byte is written. A regular file is then cut back to what it held before.
void write_whole(int descriptor, std::string_view bytes, std::string_view name);

// The one write of a run, made once the verdict is in. It ends the timeout, which must not cut the output short.
void write_standard_output(std::string_view bytes);

// A failure is ignored: there is nowhere left to report it.
void write_standard_error(std::string_view text);

// Whether the descriptor is a terminal whose user has not turned colour off.
bool wants_colour(int descriptor);

}  // namespace rendergate
