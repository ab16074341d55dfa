#pragma once

#include "engine/base/text.h"
#include "engine/document/json.h"
#include "engine/document/json_parser.h"

namespace rendergate::fuzz {

// What expressions are evaluated on: a value of each type, under a short name.
inline const Json& sample_data() {
  static const Json kData = parse_json(R"({
    "s": "Ab,c dé", "e": "", "i": 3, "j": -9223372036854775808, "f": 1.5, "g": 1e308, "b": true, "z": null,
    "q": "1500m", "d": "1h30m", "t": "2024-02-29T12:00:00.5+01:00", "v": "1.2.3-rc.1", "r": "(?P<x>[a-c]+)|,",
    "l": [3, 1, 2], "w": ["b", "a", ""], "m": {"k": "v", "n": {"x": 1}}, "o": [{"k": "a", "n": 2}, {"k": "b", "n": 1}]
  })")
                                .value();
  return kData;
}

// Calls of the functions on the sample data, with the usual types of arguments.
inline Strings sample_calls(const Strings& functions, std::string_view root,
                            std::string (*write)(const std::string& function, const Strings& arguments)) {
  Strings calls;
  for (const std::string& function : functions) {
    for (const std::string_view keys : {"s", "l", "m", "ss", "is", "ls", "sw", "ms", "ii", "rss", "sii"}) {
      Strings arguments;
      for (const char key : keys) {
        arguments.push_back(concat(root, key));
      }
      calls.push_back(write(function, arguments));
    }
  }
  return calls;
}

inline Strings joined(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Strings words_in(std::string_view text) {
  const std::vector<std::string_view> words = split(text, " ");
  return {words.begin(), words.end()};
}

}  // namespace rendergate::fuzz
