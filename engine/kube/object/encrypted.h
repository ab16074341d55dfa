#pragma once

#include <string_view>

#include "engine/document/json.h"

namespace rendergate {

// Stands in for a value that only the cluster can decrypt. It is valid in a name, a label, a host and an image tag.
inline constexpr std::string_view kEncryptedPlaceholder = "sops-encrypted";

inline constexpr std::string_view kCiphertextPrefix = "ENC[AES256_GCM,";

// Whether the API server will see another value than this one: SOPS's ciphertext, or text with its placeholder in it.
inline bool is_encrypted(const Json& value) {
  return has_substring(text_of(value), kCiphertextPrefix) || has_substring(text_of(value), kEncryptedPlaceholder);
}

// The same for any part of the value.
inline bool holds_encrypted(const Json& value) { return is_encrypted(value) || any_child(value, holds_encrypted); }

}  // namespace rendergate
