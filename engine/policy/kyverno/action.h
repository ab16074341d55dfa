#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/document/cursor.h"
#include "engine/policy/kyverno/pattern.h"
#include "engine/policy/policy.h"

namespace rendergate::kyverno {

// What a rule that matched makes of the request.
struct Verdict {
  Status status = Status::pass;

  // Why, unless the mismatches say it.
  std::string reason;
  std::string hint;
  std::vector<Mismatch> mismatches;
  std::optional<Json> patched;
};

using Action = std::function<Verdict(const Request&)>;

// Compiles what the rule does. What the gate cannot evaluate gives an action that says so. Throws Error.
Action compile_action(const Cursor& rule);

}  // namespace rendergate::kyverno
