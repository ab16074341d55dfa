#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rendergate {

inline constexpr std::size_t kYamlIndent = 2;

// These append a string in the plainest style that every YAML reader takes for that string, and do not end the last
// line. They throw Error if it is not UTF-8.

// Several lines become a literal block in the column `indent`, which must be kYamlIndent right of the parent's.
void append_yaml_text(std::string& out, std::string_view text, std::size_t indent);

// Writes a map's key, quoted if need be and always on one line.
void append_yaml_key(std::string& out, std::string_view text);

// Whether the text is one word that can be written as it is. Nearly every key and value is.
bool is_plain_word(std::string_view text);

}  // namespace rendergate
