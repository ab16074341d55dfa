#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rendergate {

// Letter by letter, as in Go. Nothing if the text is not ASCII and the locale for that is missing.
std::optional<std::string> change_case(std::string_view text, bool upper);

inline constexpr const char* kNoUnicodeLocale = "letters outside ASCII need the locale C.UTF-8, which is not installed";

}  // namespace rendergate
