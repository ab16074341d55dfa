#include "engine/base/encoding.h"
#include "engine/base/regex.h"
#include "engine/policies/kyverno/functions/arguments.h"
#include "engine/policies/kyverno/functions/certificate_extensions.h"
#include "engine/policies/kyverno/functions/families.h"

// The result is the JSON of Go's x509.Certificate or x509.CertificateRequest.
namespace rendergate::jmespath {
namespace {

Json distinguished_name(const Der& name) {
  static const StringMap known = {{"2.5.4.3", "CommonName"},    {"2.5.4.5", "SerialNumber"},
                                  {"2.5.4.6", "Country"},       {"2.5.4.7", "Locality"},
                                  {"2.5.4.8", "Province"},      {"2.5.4.9", "StreetAddress"},
                                  {"2.5.4.10", "Organization"}, {"2.5.4.11", "OrganizationalUnit"},
                                  {"2.5.4.17", "PostalCode"}};
  Json fields;
  for (const auto& [id, key] : known) {
    fields.set(key, nullptr);
  }
  set_fields(fields, {{"CommonName", ""}, {"SerialNumber", ""}, {"Names", nullptr}, {"ExtraNames", nullptr}});
  for (const Der& set : name.children()) {
    for (const Der& attribute : set.children()) {
      const std::string value = attribute[1].text();
      fields["Names"].push_back({{"Type", attribute[0].oid_numbers()}, {"Value", value}});
      const auto key = known.find(attribute[0].dotted_oid());
      if (key != known.end() && fields[key->second].is_string()) {
        fields[key->second] = value;
      } else if (key != known.end()) {
        fields[key->second].push_back(value);
      }
    }
  }
  return fields;
}

// The algorithm's x509.SignatureAlgorithm constant in Go, or 0 if Go does not know it.
int signature_algorithm(const Der& algorithm) {
  static const std::map<std::string_view, int> known = {{"1.2.840.113549.1.1.4", 2},    {"1.2.840.113549.1.1.5", 3},
                                                        {"1.3.14.3.2.29", 3},           {"1.2.840.113549.1.1.11", 4},
                                                        {"1.2.840.113549.1.1.12", 5},   {"1.2.840.113549.1.1.13", 6},
                                                        {"1.2.840.10040.4.3", 7},       {"2.16.840.1.101.3.4.3.2", 8},
                                                        {"1.2.840.10045.4.1", 9},       {"1.2.840.10045.4.3.2", 10},
                                                        {"1.2.840.10045.4.3.3", 11},    {"1.2.840.10045.4.3.4", 12},
                                                        {"2.16.840.1.101.3.4.2.1", 13}, {"2.16.840.1.101.3.4.2.2", 14},
                                                        {"2.16.840.1.101.3.4.2.3", 15}, {"1.3.101.112", 16}};
  std::string id = algorithm[0].dotted_oid();
  // RSA-PSS goes by the hash in its parameters.
  if (id == "1.2.840.113549.1.1.10" && !algorithm[1].content.empty() && algorithm[1][0].context() == 0) {
    id = algorithm[1][0][0][0].dotted_oid();
  }
  const auto found = known.find(id);
  return found == known.end() ? 0 : found->second;
}

// What a certificate and a request for one have in common.
Json signed_fields(const Der& whole, const Der& subject, const Der& key_info) {
  if (key_info[0][0].dotted_oid() != "1.2.840.113549.1.1.1") {
    throw EvaluationError("the key is not an RSA key, and Kyverno decodes no other");
  }
  const Der key = Der::read(key_info[1].bits());
  return {{"PublicKey", {{"N", key[0].decimal()}, {"E", key[1].number()}}},
          {"PublicKeyAlgorithm", 1},
          {"Raw", base64_encode(whole.raw)},
          {"RawSubject", base64_encode(subject.raw)},
          {"RawSubjectPublicKeyInfo", base64_encode(key_info.raw)},
          {"Signature", base64_encode(whole[2].bits())},
          {"SignatureAlgorithm", signature_algorithm(whole[1])},
          {"Subject", distinguished_name(subject)}};
}

Json certificate_fields(const Der& whole) {
  const Der body = whole[0];
  const std::size_t first = body[0].context() == 0 ? 1 : 0;
  const Der last = body.children().back();
  Json fields = signed_fields(whole, body[first + 4], body[first + 5]);
  set_fields(fields, extension_fields(last.context() == 3 ? last[0] : Der()));
  set_fields(fields, {{"Version", first == 0 ? 1 : integer_of(body[0][0].number()) + 1},
                      {"SerialNumber", body[first].number()},
                      {"Issuer", distinguished_name(body[first + 2])},
                      {"RawIssuer", base64_encode(body[first + 2].raw)},
                      {"NotBefore", body[first + 3][0].rfc3339()},
                      {"NotAfter", body[first + 3][1].rfc3339()},
                      {"RawTBSCertificate", base64_encode(body.raw)}});
  return fields;
}

Json request_fields(const Der& whole) {
  const Der body = whole[0];
  Json fields = signed_fields(whole, body[1], body[2]);
  set_fields(
      fields,
      {{"Version", body[0].number()}, {"RawTBSCertificateRequest", base64_encode(body.raw)}, {"Attributes", nullptr}});
  Der extensions;
  for (const Der& attribute : body[3].children()) {
    if (attribute[0].dotted_oid() == "1.2.840.113549.1.9.14") {
      extensions = attribute[1][0];
      Json values = Json::array();
      for (const Der& extension : extensions.children()) {
        // Go takes the second member for the value, even where that is the mark "critical".
        values.push_back({{"Type", extension[0].oid_numbers()},
                          {"Value", extension[1].tag == Der::kBoolean ? Json(extension[1].content == "\xff")
                                                                      : Json(base64_encode(extension[1].content))}});
      }
      fields["Attributes"].push_back({{"Type", attribute[0].oid_numbers()}, {"Value", Json::array({values})}});
    }
  }
  const Json requested = extension_fields(extensions);
  for (const char* name : {"DNSNames", "EmailAddresses", "Extensions", "ExtraExtensions", "IPAddresses", "URIs"}) {
    fields[name] = field(requested, name);
  }
  return fields;
}

Json decode_certificate(const Call& call) {
  static const Regex pem(R"((?m)^-----BEGIN ([^\n]*)-----[ \t\r]*\n([^-]*)-----END ([^\n]*)-----[ \t\r]*$)");
  const auto blocks = pem.find_all(call.text(0), 1);
  if (blocks.empty() || blocks[0][1] != blocks[0][3]) {
    reject_argument(0, "PEM");
  }
  std::string body(blocks[0][2]);
  std::erase_if(body, [](char c) { return c == ' ' || c == '\t'; });
  const std::string bytes = parsed_argument(base64_decode(body), 0, "PEM");
  const Der whole = Der::read(bytes);
  if (whole.tag != Der::kSequence || whole.raw.size() != bytes.size()) {
    fail_malformed_der();
  }
  if (!one_of(blocks[0][1], {"CERTIFICATE", "CERTIFICATE REQUEST"})) {
    reject_argument(0, "a certificate or a request for one");
  }
  return blocks[0][1] == "CERTIFICATE" ? certificate_fields(whole) : request_fields(whole);
}

}  // namespace

Functions certificate_functions() { return {{"x509_decode", "string", decode_certificate}}; }

}  // namespace rendergate::jmespath
