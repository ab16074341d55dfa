#include "engine/document/yaml_quoting.h"

#include "engine/base/error.h"
#include "engine/base/unicode.h"
#include "engine/document/yaml_scalar.h"

namespace rendergate {
namespace {

enum class Style { plain, single_quoted, double_quoted, literal };

// YAML 1.1 reads U+0085, U+2028 and U+2029 as line breaks and 1.2 does not, so they are escaped too.
bool is_printable(char32_t c) {
  return (c >= ' ' && c <= '~') || (c >= 0xA0 && c <= 0xFFFD && c != 0x2028 && c != 0x2029 && c != 0xFEFF);
}

char32_t next_character(std::string_view text, std::size_t& at) {
  const std::size_t start = at;
  const char32_t c = next_code_point(text, at);
  if (c == kReplacementCharacter && at == start + 1) {
    throw Error("cannot write YAML: text is not UTF-8");
  }
  return c;
}

// Nearly every string is one such word, which is plain unless it looks like another type.
bool is_simple_word(std::string_view text) {
  static constexpr CharacterSet kInside = kLettersAndDigits + "-_./:";
  return !text.empty() && (kLettersAndDigits.has(text[0]) || text[0] == '/') && text.back() != ':' &&
         kInside.has_all(text);
}

bool could_be_syntax(std::string_view line) {
  const bool lone_first = line.size() == 1 || line[1] == ' ';
  return contains(std::string_view(" #,[]{}&*!|>'\"%@`"), line[0]) ||
         ((line[0] == '-' || line[0] == '?') && lone_first) || line.starts_with("---") || line.starts_with("...") ||
         line.ends_with(' ') || line.ends_with(':') || has_substring(line, ": ") || has_substring(line, " #");
}

Style style_for(std::string_view text) {
  if (may_be_other_than_string(text) && is_ambiguous_string(text)) {
    return Style::double_quoted;
  }
  if (is_simple_word(text)) {
    return Style::plain;
  }
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] >= ' ' && text[at] <= '~') {
      ++at;
    } else if (const char32_t c = next_character(text, at); c != '\n' && !is_printable(c)) {
      return Style::double_quoted;
    }
  }
  if (contains(text, '\n')) {
    // Spaces at the end of a line would not survive an editor.
    const bool fragile = trim(text).empty() || text.ends_with(' ') || has_substring(text, " \n");
    return fragile ? Style::double_quoted : Style::literal;
  }
  return could_be_syntax(text) ? Style::single_quoted : Style::plain;
}

void append_escape(std::string& out, char32_t c) {
  constexpr std::u32string_view kNamed(U"\0\a\b\t\n\v\f\r\x1B\"\\\x85\x2028\x2029", 14);
  constexpr std::string_view kNames = "0abtnvfre\"\\NLP";
  out += '\\';
  if (const std::size_t named = kNamed.find(c); named != std::u32string_view::npos) {
    out += kNames[named];
    return;
  }
  const std::size_t width = (c > 0xFF ? 1 : 0) + (c > 0xFFFF ? 1 : 0);
  out += "xuU"[width];
  for (unsigned shift = 8U << width; shift > 0; shift -= 4) {
    out += "0123456789ABCDEF"[(c >> (shift - 4)) & 0xFU];
  }
}

void append_double_quoted(std::string& out, std::string_view text) {
  out += '"';
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (is_printable(c) && c != '"' && c != '\\') {
      append_utf8(out, c);
    } else {
      append_escape(out, c);
    }
  }
  out += '"';
}

void append_literal(std::string& out, std::string_view text, std::size_t indent) {
  out += '|';
  if (text[0] == ' ' || text[0] == '\n') {
    out += std::to_string(kYamlIndent);
  }
  if (text.ends_with('\n')) {
    text.remove_suffix(1);
    out += text.ends_with('\n') ? "+" : "";
  } else {
    out += '-';
  }
  for (const std::string_view line : split(text, "\n")) {
    out.append("\n").append(line.empty() ? 0 : indent, ' ').append(line);
  }
}

void append_on_one_line(std::string& out, std::string_view text, Style style) {
  if (style == Style::plain) {
    out += text;
  } else if (style == Style::single_quoted) {
    out.append("'").append(replace_all(text, "'", "''")).append("'");
  } else {
    append_double_quoted(out, text);
  }
}

}  // namespace

bool is_plain_word(std::string_view text) {
  return is_simple_word(text) && !(may_be_other_than_string(text) && is_ambiguous_string(text));
}

void append_yaml_text(std::string& out, std::string_view text, std::size_t indent) {
  const Style style = style_for(text);
  if (style == Style::literal) {
    append_literal(out, text, indent);
  } else {
    append_on_one_line(out, text, style);
  }
}

void append_yaml_key(std::string& out, std::string_view text) { append_on_one_line(out, text, style_for(text)); }

}  // namespace rendergate
