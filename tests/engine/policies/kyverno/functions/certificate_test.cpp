#include "engine/base/encoding.h"
#include "tests/engine/policies/kyverno/functions/calls.h"

namespace rendergate::jmespath {
namespace {

constexpr std::string_view kRsaCertificate = R"(-----BEGIN CERTIFICATE-----
MIICbzCCAhmgAwIBAgICEjQwDQYJKoZIhvcNAQELBQAwUjELMAkGA1UEBhMCVVMx
DTALBgNVBAoMBEFjbWUxFTATBgNVBAMMDGV4YW1wbGUudGVzdDEdMBsGCSqGSIb3
DQEJARYOYUBleGFtcGxlLnRlc3QwHhcNMjYxMjI1MDcwODEyWhcNMjcwMTI0MDcw
ODEyWjBSMQswCQYDVQQGEwJVUzENMAsGA1UECgwEQWNtZTEVMBMGA1UEAwwMZXhh
bXBsZS50ZXN0MR0wGwYJKoZIhvcNAQkBFg5hQGV4YW1wbGUudGVzdDBcMA0GCSqG
SIb3DQEBAQUAA0sAMEgCQQD3zCyDhIXg4yMUt9eacat1X48qok3MnQTR2jNt00aD
ykd2gSqlRqdNmy93qXy9QbxFq6P74B1DYuO5fsokz1jbAgMBAAGjgdgwgdUwHQYD
VR0OBBYEFAi+rXFhiGBNhI9oqR7t0FJ3i+8kMB8GA1UdIwQYMBaAFAi+rXFhiGBN
hI9oqR7t0FJ3i+8kMA8GA1UdEwEB/wQFMAMBAf8wRgYDVR0RBD8wPYIMZXhhbXBs
ZS50ZXN0hwR/AAABhhdzcGlmZmU6Ly9leGFtcGxlLnRlc3QvYYEOYUBleGFtcGxl
LnRlc3QwCwYDVR0PBAQDAgKEMBgGA1UdJQQRMA8GCCsGAQUFBwMBBgMqAwQwEwYD
VR0gBAwwCjAIBgZngQwBAgEwDQYJKoZIhvcNAQELBQADQQBYqFpB8mHEjTzSZqZN
YJBlHO8A+e13lFwO+Y4F1l5+W3Tw42ZI2iPVZivIPCSz+ol8FUZJXvSJDCMsyaZ5
XPrS
-----END CERTIFICATE-----
)";

constexpr std::string_view kRsaRequest = R"(-----BEGIN CERTIFICATE REQUEST-----
MIHqMIGVAgEAMAwxCjAIBgNVBAMMAXIwXDANBgkqhkiG9w0BAQEFAANLADBIAkEA
98wsg4SF4OMjFLfXmnGrdV+PKqJNzJ0E0dozbdNGg8pHdoEqpUanTZsvd6l8vUG8
Rauj++AdQ2LjuX7KJM9Y2wIDAQABoCQwIgYJKoZIhvcNAQkOMRUwEzARBgNVHREE
CjAIggZyLnRlc3QwDQYJKoZIhvcNAQELBQADQQCtAZHtUMSYfguyquvKbj0/7vqa
xuVoLWs632tBpmKDeMtCl/pZRThW/JemAHNs0GBurzK2rX1YhybRVJrrXQDz
-----END CERTIFICATE REQUEST-----
)";

constexpr std::string_view kEllipticCertificate = R"(-----BEGIN CERTIFICATE-----
MIIBbTCCAROgAwIBAgIUVetEV5H1pRvNx85h3cqObzJN0CowCgYIKoZIzj0EAwIw
DDEKMAgGA1UEAwwBZTAeFw0yNjEyMjUwNzA4MTJaFw0yNzAxMjQwNzA4MTJaMAwx
CjAIBgNVBAMMAWUwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAARTGTDf4tsxtquV
zsvQObPcA0asJiT9Y/EIgrrRkPwrRsx1oHMfTRUWJJLZv6FZWqUEB+HO3w6d7pX7
G+GsaRdTo1MwUTAdBgNVHQ4EFgQUOUqSQ8SNysbTy+P8uu45p5Twr/EwHwYDVR0j
BBgwFoAUOUqSQ8SNysbTy+P8uu45p5Twr/EwDwYDVR0TAQH/BAUwAwEB/zAKBggq
hkjOPQQDAgNIADBFAiEA9oL0kWHD5dZPQnmFlpKZUlRHECKc5/t975PK22oCSFoC
IEpgVS/OX6ZSX3XpFGZfsbc+5mmk1u7/cIEfIb3fMTkJ
-----END CERTIFICATE-----
)";

void check_decoded(std::string_view pem, const Json& expected) {
  const Json decoded = call_function({"x509_decode", pem});
  for (const auto& [key, value] : members_of(expected)) {
    CHECK(decoded.contains(key));
    CHECK(decoded[key] == value);
  }
}

}  // namespace

TEST_CASE("x509_decode gives the fields that Kyverno 1.17 gives") {
  check_decoded(kRsaCertificate, yaml(R"(
AuthorityKeyId: "CL6tcWGIYE2Ej2ipHu3QUneL7yQ="
DNSNames: ["example.test"]
EmailAddresses: ["a@example.test"]
ExtKeyUsage: [1]
IPAddresses: ["127.0.0.1"]
IsCA: true
KeyUsage: 33
MaxPathLen: -1
NotAfter: "2027-01-24T07:08:12Z"
NotBefore: "2026-12-25T07:08:12Z"
OCSPServer: null
Policies: ["2.23.140.1.2.1"]
SerialNumber: 4660
SignatureAlgorithm: 4
UnknownExtKeyUsage: [[1, 2, 3, 4]]
Version: 3
)"));
  check_decoded(kRsaRequest, yaml(R"(
Attributes: [{"Type": [1, 2, 840, 113549, 1, 9, 14], "Value": [[{"Type": [2, 5, 29, 17], "Value": "MAiCBnIudGVzdA=="}]]}]
DNSNames: ["r.test"]
Extensions: [{"Critical": false, "Id": [2, 5, 29, 17], "Value": "MAiCBnIudGVzdA=="}]
RawSubject: "MAwxCjAIBgNVBAMMAXI="
Version: 0
)"));
  const Json decoded = call_function({"x509_decode", kRsaCertificate});
  CHECK(field(decoded, "Subject", "Organization") == yaml("[Acme]"));
  CHECK(field(decoded, "Issuer", "CommonName") == "example.test");
  CHECK(field(decoded, "PublicKey", "E") == 65537);
}

TEST_CASE("x509_decode refuses other keys and broken certificates") {
  CHECK_THROWS_WITH(call_function({"x509_decode", kEllipticCertificate}),
                    "the key is not an RSA key, and Kyverno decodes no other");
  CHECK_THROWS_WITH(call_function({"x509_decode", "text"}), "argument 1 is not PEM");
  for (const char* bytes : {"", "\x30\x7f", "\x30\x03\x02\x01\x01"}) {
    const auto pem = concat("-----BEGIN CERTIFICATE-----\n", base64_encode(bytes), "\n-----END CERTIFICATE-----");
    CHECK_THROWS_WITH(call_function({"x509_decode", pem}), "the certificate is malformed");
  }
}

}  // namespace rendergate::jmespath
