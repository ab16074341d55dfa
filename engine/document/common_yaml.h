#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/document/document.h"
#include "engine/document/json_pool.h"

namespace rendergate {

// Reads one document of the YAML that renderers print, several times faster than libyaml and with the same result:
// block maps and lists, comments, plain scalars, literal blocks, and quotes and flow collections that keep to a line.
// Nothing for any other text, valid or not, which is then for YamlParser to read or refuse. Lines must end in LF.
std::optional<Document> read_common_yaml(std::string_view text, const std::string& file, int first_line,
                                         JsonPool& pool);

}  // namespace rendergate
