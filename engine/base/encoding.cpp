#include "engine/base/encoding.h"

#include <openssl/evp.h>

#include "engine/base/text.h"

namespace rendergate {

std::string base64_encode(std::string_view bytes) {
  std::string out((bytes.size() + 2) / 3 * 4 + 1, '\0');
  out.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(out.data()),
                             reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  return out;
}

std::optional<std::string> base64_decode(std::string_view text) {
  std::string packed(text);
  std::erase_if(packed, [](char c) { return c == '\r' || c == '\n'; });
  // OpenSSL takes padding anywhere, and counts it as data.
  const std::size_t padding = packed.size() - std::min(packed.find('='), packed.size());
  const auto is_base64 = [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '/' || c == '='; };
  if (packed.size() % 4 != 0 || padding > 2 || (padding > 0 && packed.back() != '=') ||
      !std::ranges::all_of(packed, is_base64)) {
    return std::nullopt;
  }
  std::string out(packed.size() / 4 * 3, '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(out.data()), reinterpret_cast<const unsigned char*>(packed.data()),
                  static_cast<int>(packed.size()));
  out.resize(out.size() - padding);
  return out;
}

std::string hex_encode(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    out += {kDigits[byte >> 4U], kDigits[byte & 0xfU]};
  }
  return out;
}

}  // namespace rendergate
