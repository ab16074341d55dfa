#include "engine/admission/outcome.h"

#include <array>

namespace rendergate {

std::string_view to_string(Status status) {
  constexpr std::array<std::string_view, 7> kWords = {"pass", "fail", "warn", "skip", "error", "unevaluated", "skip"};
  return kWords.at(static_cast<std::size_t>(status));
}

std::string_view to_string(Check check) {
  constexpr std::array<std::string_view, 8> kWords = {"policy",     "mutation", "pod-security", "admission",
                                                      "scheduling", "ordering", "render",       "sync"};
  return kWords.at(static_cast<std::size_t>(check));
}

}  // namespace rendergate
