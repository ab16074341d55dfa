#pragma once

#include "engine/gotemplate/value.h"

namespace rendergate::gotemplate {

inline constexpr std::size_t kMaxNesting = 250;

// What one render may cost. A step is one action, one item of a list or a map, or 16 bytes of text.
class Budget {
 public:
  // Each throws Error once the budget is spent.
  void spend(std::size_t steps);
  void spend_on_text(std::size_t bytes, std::size_t times = 1);

  // Also throws Error on a value nested too deep, so that whatever has been paid for is safe to walk.
  void spend_on(const Value& value, std::size_t depth = 0);

 private:
  std::size_t spent_ = 0;
};

// One level of recursion, for as long as it lives. Throws Error past the limit.
class Nesting {
 public:
  explicit Nesting(std::size_t& depth);
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  std::size_t& depth_;
};

}  // namespace rendergate::gotemplate
