#include "engine/base/encoding.h"

#include "tests/support/yaml.h"

namespace rendergate {
namespace {

TEST_CASE("base64 goes both ways") {
  const StringMap cases = {
      {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foo", "Zm9v"}, {std::string("\xff\0", 2), "/wA="}};
  for (const auto& each : cases) {
    CHECK(base64_encode(each.first) == each.second);
    CHECK(base64_decode(each.second) == each.first);
  }
  CHECK(base64_decode("Zm\r\n9v\n") == "foo");
}

TEST_CASE("malformed base64 is refused") {
  for (const char* text : {"Zg", "Z===", "Zg=a", "Zg==Zg==", "Zm 9", "Zm-_", "===="}) {
    CHECK_FALSE(base64_decode(text));
  }
}

TEST_CASE("hex is in lower case") { CHECK(hex_encode("\x01\xab") == "01ab"); }

}  // namespace
}  // namespace rendergate
