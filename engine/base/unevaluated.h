#pragma once

#include <stdexcept>
#include <string>

namespace rendergate {

// A rule needs something that the gate does not have. No default or `||` in the rule rescues it.
class Unevaluated : public std::runtime_error {
 public:
  Unevaluated(const std::string& reason, std::string way_out)
      : std::runtime_error(reason), way_out_(std::move(way_out)) {}

  const std::string& way_out() const { return way_out_; }

 private:
  std::string way_out_;
};

}  // namespace rendergate
