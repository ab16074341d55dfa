#include "plugin/config/duration.h"

#include <array>

#include "engine/base/text.h"

namespace rendergate {

std::optional<Seconds> parse_timeout(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr std::array<Unit, 4> kUnits{{{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}}};
  constexpr std::string_view kDigits = "0123456789.";
  const std::string with_unit = concat(text, text.find_first_not_of(kDigits) == std::string_view::npos ? "s" : "");
  Seconds total(0);
  for (std::string_view rest = with_unit; !rest.empty();) {
    const std::string_view digits = rest.substr(0, rest.find_first_not_of(kDigits));
    rest.remove_prefix(digits.size());
    const std::string_view unit_name = rest.substr(0, rest.find_first_of(kDigits));
    rest.remove_prefix(unit_name.size());
    const auto number = digits.empty() ? std::nullopt : parse_float(digits);
    const auto* const unit = std::ranges::find(kUnits, unit_name, &Unit::first);
    if (!number || unit == kUnits.end()) {
      return std::nullopt;
    }
    total += Seconds(*number * unit->second);
  }
  return total > Seconds(0) && total < std::chrono::years(1) ? std::optional(total) : std::nullopt;
}

}  // namespace rendergate
