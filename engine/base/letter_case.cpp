#include "engine/base/letter_case.h"

#include <clocale>
#include <cwctype>

#include "engine/base/text.h"
#include "engine/base/unicode.h"

namespace rendergate {

std::optional<std::string> change_case(std::string_view text, bool upper) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
    return upper ? ascii_upper(text) : ascii_lower(text);
  }
  static auto* const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (unicode == nullptr) {
    return std::nullopt;
  }
  std::u32string letters = to_code_points(text);
  for (char32_t& letter : letters) {
    letter = upper ? towupper_l(letter, unicode) : towlower_l(letter, unicode);
  }
  return to_utf8(letters);
}

}  // namespace rendergate
