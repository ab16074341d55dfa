#pragma once

#include "engine/document/json.h"

namespace rendergate {

// About how much memory a value takes.
std::size_t memory_held_by(const Json& value);

// Counts what generators, templates and variables make of a small input. All of it throws Error past the limit.
class Expansion {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{128} << 20U;

  // For one text that is still being made.
  static void require_within_limit(std::size_t bytes);

  void add_bytes(std::size_t bytes) { require_within_limit(total_ += bytes); }
  void add(const Json& value) { add_bytes(memory_held_by(value)); }

 private:
  std::size_t total_ = 0;
};

}  // namespace rendergate
