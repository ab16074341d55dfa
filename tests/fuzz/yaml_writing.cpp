#include <cmath>
#include <cstring>

#include "engine/base/unicode.h"
#include "engine/document/yaml_parser.h"
#include "engine/document/yaml_reader.h"
#include "engine/document/yaml_writer.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/target.h"

namespace rendergate::fuzz {
namespace {

// Makes a value of any bytes. Those that UTF-8 never uses give the structure, and the rest are text.
class ValueDecoder {
 public:
  explicit ValueDecoder(std::string_view bytes) : rest_(bytes) {}

  Json value(int depth = 0) {
    if (depth < 50 && (accept(kMap) || accept(kList))) {
      return collection(accepted_ == kMap, depth + 1);
    }
    if (accept(kReal)) {
      const auto real = number<double>();
      return std::isfinite(real) ? json_number(real) : Json();
    }
    if (accept(kInteger)) {
      return number<std::int64_t>();
    }
    return accept(kBoolean) ? Json(rest_.size() % 2 == 0) : Json(text());
  }

 private:
  enum Mark : unsigned char { kMap = 0xF8, kList, kClose, kReal, kInteger, kBoolean, kLong, kEndOfText };

  bool accept(Mark mark) {
    const bool found = rest_.starts_with(static_cast<char>(mark));
    rest_.remove_prefix(found ? 1 : 0);
    accepted_ = mark;
    return found;
  }

  Json collection(bool is_map, int depth) {
    Json made = is_map ? Json::object() : Json::array();
    while (!rest_.empty() && !accept(kClose)) {
      Json& place = is_map ? made[text()] : made.writable_items().emplace_back();
      place = value(depth);
    }
    return made;
  }

  template <typename Number>
  Number number() {
    Number made{};
    rest_.remove_prefix(rest_.copy(reinterpret_cast<char*>(&made), sizeof made));
    return made;
  }

  // Ends at any mark. A long one is near the length past which a key is written differently.
  std::string text() {
    const std::string start(accept(kLong) && long_texts_++ == 0 ? 990 : 0, 'k');
    const auto* end = std::ranges::find_if(rest_, [](unsigned char byte) { return byte >= kMap; });
    const std::string_view bytes(rest_.begin(), end);
    rest_.remove_prefix(std::min(bytes.size() + 1, rest_.size()));
    return start + valid_utf8(bytes);
  }

  std::string_view rest_;
  Mark accepted_ = kEndOfText;
  int long_texts_ = 0;
};

void write_yaml(const std::string& input) {
  // Faults show in small values, and large ones are slow.
  const Json value = ValueDecoder(std::string_view(input).substr(0, 64)).value();
  expect_same(to_json_text(YamlParser("f").parse(to_yaml(value), 1).value), to_json_text(value),
              "libyaml reads what was written");
  const Document document{Json{{"a", value}}};
  const Documents read = read_documents(to_yaml_stream({document, document}), "f");
  expect(read.size() == 2 && read[0].value == document.value && read[1].value == document.value,
         "a stream reads back as it was written");
}

}  // namespace

Target yaml_writing_target() {
  return {"yaml-writing",
          write_yaml,
          {"text", " two\n lines\n\n", "\xF8key\xFFone\ntwo\xFF\xFElong\xFF\xF9\xF8\xFA\xF9yes\xFF\xFD\xFA\xFA",
           "\xF9\xFB"
           "12345678\xFC"
           "12345678"
           "1e3\xFF"},
          joined(words_in("--- ... << null ~ yes 0x .inf 2001-01-01 \xC2\x85 \xC2\xA0 \u2028 \uFEFF \uFFFE \U0001F600 "
                          "\xF8 \xF9 \xFA \xFE \xFF"),
                 {": ", "- ", " #", "\n ", " \n", "\n\n", "\n\t", "\r\n"})};
}

}  // namespace rendergate::fuzz
