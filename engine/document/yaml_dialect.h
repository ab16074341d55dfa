#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rendergate {

// Kubernetes' parser is a port of libyaml that has drifted from it. It knows the escape \' and not \/, lets a plain
// scalar in a flow collection end in a colon, and does not mind what bytes a comment holds. Only a parser can tell
// where these apply, so each candidate is marked with a Unicode noncharacter that leads libyaml to the same reading,
// and the marks are taken out of the scalars again.

// Nothing if the text needs no marks, or could itself be taken for one.
std::optional<std::string> mark_dialect(std::string_view text);

// Nothing if the scalar held bytes that are not UTF-8.
std::optional<std::string> unmark_dialect(std::string_view scalar);

}  // namespace rendergate
