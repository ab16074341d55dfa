#include "engine/document/yaml_reader.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/base/unicode.h"
#include "engine/document/json_parser.h"
#include "engine/document/yaml_parser.h"

namespace rendergate {
namespace {

// How far kubectl looks for the brace that starts JSON.
constexpr std::size_t kJsonSniffBytes = 4096;

std::string decode_input(std::string bytes, const std::string& file) {
  if (bytes.size() > kMaxInputBytes) {
    throw Error(concat(file, ": over the input limit of ", kMaxInputBytes >> 20U, " MiB"));
  }
  auto text = decode_file_text(std::move(bytes));
  if (!text) {
    throw Error(file + ": the file is marked as UTF-16, but is damaged; save it as UTF-8");
  }
  return std::move(*text);
}

// The length of the white space, as Go knows it, that the text starts with.
std::size_t leading_space(std::string_view text) {
  constexpr std::u32string_view kSpaces = U" \t\n\v\f\r\x85\xA0\x1680\x2028\x2029\x202F\x205F\x3000";
  std::size_t length = 0;
  for (std::size_t at = 0; at < text.size(); length = at) {
    const char32_t c = next_code_point(text, at);
    if (!contains(kSpaces, c) && (c < 0x2000 || c > 0x200A)) {
      break;
    }
  }
  return length;
}

// kubectl reads line by line and ends each with LF, which shows in a block scalar.
std::string with_plain_line_ends(std::string text) {
  if (has_substring(text, "\r\n")) {
    text = replace_all(text, "\r\n", "\n");
  }
  if (!text.ends_with('\n')) {
    text += '\n';
  }
  return text;
}

// kubectl cuts the stream at lines that start with --- before it parses anything. Such a line stays with the document
// only if nothing stands between it and the last cut.
Documents read_yaml_stream(std::string raw_text, const std::string& file, int first_line = 1) {
  const std::string whole = with_plain_line_ends(std::move(raw_text));
  const std::string_view text = whole;
  YamlParser parser(file);
  Documents documents;
  std::size_t start = 0;
  int start_line = first_line;
  const auto parse_up_to = [&](std::size_t end) {
    Document document = parser.parse(text.substr(start, end - start), start_line);
    if (!document.value.is_null()) {
      documents.push_back(std::move(document));
    }
  };
  int line_number = first_line;
  for (std::size_t at = 0; at < text.size(); ++line_number) {
    const std::size_t next = text.find('\n', at) + 1;
    const std::string_view line = text.substr(at, next - at);
    if (line.starts_with("\uFEFF") && at != start) {
      throw Error(
          concat(file, ':', line_number,
                 ": Kubernetes would read the byte order mark on this line as part of a key or value; remove it"));
    }
    if (line.starts_with("---")) {
      const std::string_view rest = trim(line.substr(3 + leading_space(line.substr(3))));
      if (!rest.empty() && (!rest.starts_with('#') || (at != start && contains(rest, '\r')))) {
        throw Error(concat(file, ':', line_number, ": only a comment may follow --- on its line"));
      }
      if (at != start) {
        parse_up_to(at);
        start = next;
        start_line = line_number + 1;
      }
    }
    at = next;
  }
  parse_up_to(text.size());
  return documents;
}

// kubectl turns to YAML where the JSON ends, unless it has read two values by then.
Documents read_json_then_yaml(std::string_view text, const std::string& file) {
  JsonStream json = parse_json_stream(text, file);
  if (!json.problem.empty()) {
    if (json.documents.size() > 1 || json.out_of_range) {
      throw Error(json.problem);
    }
    const std::string_view rest = text.substr(json.end);
    const std::size_t start = json.end + std::min(leading_space(rest), std::min(rest.find('\n'), rest.size()) + 1);
    const auto line = static_cast<int>(1 + std::ranges::count(text.substr(0, start), '\n'));
    try {
      append_documents(json.documents, read_yaml_stream(std::string(text.substr(start)), file, line));
    } catch (const Error&) {
      if (file.ends_with(".json")) {
        throw Error(json.problem);
      }
      throw;
    }
  }
  std::erase_if(json.documents, [](const Document& document) { return document.value.is_null(); });
  return std::move(json.documents);
}

}  // namespace

Documents read_documents(std::string bytes, const std::string& file) {
  std::string text = decode_input(std::move(bytes), file);
  const std::string_view head = std::string_view(text).substr(0, kJsonSniffBytes);
  const bool json = head.substr(leading_space(head)).starts_with('{');
  return json ? read_json_then_yaml(text, file) : read_yaml_stream(std::move(text), file);
}

Json read_value(std::string bytes, const std::string& file) {
  const std::string text = decode_input(std::move(bytes), file);
  JsonStream json = parse_json_stream(text, file);
  Documents documents = json.problem.empty() ? std::move(json.documents) : read_yaml_stream(text, file);
  if (documents.size() > 1) {
    throw Error(documents[1].source.describe() + ": expected one value, but this is a second");
  }
  return documents.empty() ? Json() : std::move(documents.front().value);
}

}  // namespace rendergate
