#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/document/json.h"

namespace rendergate {

// What an unquoted scalar means to Kubernetes, which reads YAML 1.1. Nothing if it is a string.
// A float stays a float here, and may be infinite or NaN. Only an integer too large for int64 is unsigned.
std::optional<Json> resolve_plain_scalar(std::string_view text);

// Whether Kubernetes takes the text as the value of a !!timestamp.
bool is_timestamp(std::string_view text);

// The JSON key that Kubernetes makes of a boolean or a number.
std::string scalar_key_text(const Json& scalar);

// Whether any YAML 1.1 or 1.2 reader could take this string, unquoted, for something else.
bool is_ambiguous_string(std::string_view text);

}  // namespace rendergate
