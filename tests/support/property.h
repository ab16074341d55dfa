#pragma once

#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdlib>
#include <sstream>

#include "engine/base/text.h"

namespace rendergate {

// Tries the same cases in every run. RENDERGATE_PROPERTY_SCALE multiplies their number.
inline void check_property(int cases, const std::function<void()>& property) {
  const char* scale = std::getenv("RENDERGATE_PROPERTY_SCALE");
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases * (scale != nullptr ? std::stoi(scale) : 1);
  rc::detail::TestListenerAdapter quiet;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters, quiet,
                                                std::unordered_map<std::string, rc::detail::Reproduce>{});
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  CHECK_MESSAGE(result.is<rc::detail::SuccessResult>(), report.str());
}

// These are for use inside a property. Each shrinks towards the first choice, or towards none.
inline int arbitrary_below(std::size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(limit)));
}

inline std::string arbitrary_one(const Strings& choices) { return choices[arbitrary_below(choices.size())]; }

inline Strings arbitrary_few(std::size_t most, const Strings& choices) {
  Strings chosen(arbitrary_below(most + 1));
  std::ranges::generate(chosen, [&] { return arbitrary_one(choices); });
  return chosen;
}

// Each choice at most once, and in its order.
inline Strings arbitrary_subset(const Strings& choices) {
  Strings chosen;
  std::ranges::copy_if(choices, std::back_inserter(chosen), [](const auto&) { return arbitrary_below(2) == 1; });
  return chosen;
}

}  // namespace rendergate
