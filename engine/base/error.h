#pragma once

#include <stdexcept>

namespace rendergate {

// Input that cannot be judged. The message names the file, the place and the cause; the command ends with exit 2.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace rendergate
