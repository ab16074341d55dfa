#include "engine/document/yaml_reader.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/base/unicode.h"
#include "engine/document/json_parser.h"
#include "engine/document/yaml_parser.h"

namespace rendergate {
namespace {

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

// kubectl cuts the stream at lines that start with --- before it parses anything.
Documents read_yaml_stream(std::string_view text, const std::string& file) {
  YamlParser parser(file);
  Documents documents;
  std::size_t start = 0;
  int start_line = 1;
  const auto parse_up_to = [&](std::size_t end) {
    Document document = parser.parse(text.substr(start, end - start), start_line);
    if (!document.value.is_null()) {
      documents.push_back(std::move(document));
    }
  };
  int line_number = 1;
  for (std::size_t at = 0; at < text.size(); ++line_number) {
    const std::size_t next = std::min(text.find('\n', at), text.size() - 1) + 1;
    const std::string_view line = text.substr(at, next - at);
    if (line.starts_with("---")) {
      const std::string_view rest = trim(line.substr(3));
      if (!rest.empty() && (!rest.starts_with('#') || contains(rest, '\r'))) {
        throw Error(concat(file, ':', line_number, ": only a comment may follow --- on its line"));
      }
      parse_up_to(at);
      start = next;
      start_line = line_number + 1;
    }
    at = next;
  }
  parse_up_to(text.size());
  return documents;
}

}  // namespace

Documents read_documents(std::string bytes, const std::string& file) {
  const std::string text = decode_input(std::move(bytes), file);
  if (!trim(text).starts_with('{')) {
    return read_yaml_stream(text, file);
  }
  JsonStream json = parse_json_stream(text, file);
  if (json.problem.empty()) {
    std::erase_if(json.documents, [](const Document& document) { return document.value.is_null(); });
    return std::move(json.documents);
  }
  try {
    return read_yaml_stream(text, file);
  } catch (const Error&) {
    if (file.ends_with(".json") || json.documents.size() > 1) {
      throw Error(json.problem);
    }
    throw;
  }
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
