#include "engine/base/hash.h"

#include <openssl/evp.h>

#include "engine/base/encoding.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace rendergate {
namespace {

std::string digest_hex(const EVP_MD* algorithm, std::string_view bytes) {
  std::string digest(EVP_MD_size(algorithm), '\0');
  if (EVP_Digest(bytes.data(), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()), nullptr, algorithm,
                 nullptr) != 1) {
    throw Error(concat("OpenSSL does not offer ", EVP_MD_name(algorithm)));
  }
  return hex_encode(digest);
}

}  // namespace

std::string md5_hex(std::string_view bytes) { return digest_hex(EVP_md5(), bytes); }
std::string sha1_hex(std::string_view bytes) { return digest_hex(EVP_sha1(), bytes); }
std::string sha256_hex(std::string_view bytes) { return digest_hex(EVP_sha256(), bytes); }

}  // namespace rendergate
