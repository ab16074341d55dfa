#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/document/document.h"

namespace rendergate {

// Parses the documents of one file, each already cut out of it.
class YamlParser {
 public:
  explicit YamlParser(std::string file) : file_(std::move(file)) {}

  // The value is null if the text holds none. Throws Error.
  Document parse(std::string_view text, int first_line);

 private:
  std::string file_;
  std::size_t alias_bytes_ = 0;
};

}  // namespace rendergate
