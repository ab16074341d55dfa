#pragma once

#include "engine/document/json_parser.h"
#include "engine/expr/jmespath/callee.h"
#include "engine/policies/kyverno/functions/library.h"
#include "tests/support/yaml.h"

namespace rendergate::jmespath {

// `words` is the function's name, then its arguments.
inline Json call_function(const Json& words, const Options& options = {}) {
  const Callee* callee = kyverno_library().find(text_of(words[0]));
  REQUIRE(callee != nullptr);
  std::vector<const Json*> arguments;
  for (const Json& word : std::span(items_of(words)).subspan(1)) {
    arguments.push_back(&word);
  }
  Budget budget;
  return callee->function.run({arguments, options, budget});
}

// Each row is a call and its result, or "error".
inline void check_calls(std::string_view table) {
  const Json rows = parse_json(table).value();
  for (const Json& row : items_of(rows)) {
    CAPTURE(row);
    if (row[1] == "error") {
      CHECK_THROWS_AS(call_function(row[0]), EvaluationError);
    } else {
      CHECK(call_function(row[0]) == row[1]);
    }
  }
}

}  // namespace rendergate::jmespath
