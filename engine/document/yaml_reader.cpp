#include "engine/document/yaml_reader.h"

#include "engine/base/error.h"
#include "engine/base/file_text.h"
#include "engine/base/limits.h"
#include "engine/base/parallel.h"
#include "engine/base/unicode.h"
#include "engine/document/common_yaml.h"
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
  return decode_file_text(std::move(bytes), file);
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
  if (text.find('\r') != std::string::npos) {
    text = replace_all(text, "\r\n", "\n");
  }
  if (!text.ends_with('\n')) {
    text += '\n';
  }
  return text;
}

struct StreamPart {
  std::string_view text;
  int first_line;
};

// kubectl cuts the stream at lines that start with --- before it parses anything. Such a line stays with the document
// only if nothing stands between it and the last cut.
class StreamCutter {
 public:
  StreamCutter(std::string_view text, const std::string& file, int first_line)
      : text_(text), file_(file), line_(first_line) {}

  // Stops early at a line that cannot be read, which the next call then refuses: errors come in the order of the text.
  std::vector<StreamPart> take(std::size_t most) {
    if (!problem_.empty()) {
      throw Error(concat(file_, ':', line_, ": ", problem_));
    }
    std::vector<StreamPart> parts;
    while (parts.size() < most && at_ < text_.size() && problem_.empty()) {
      if (const auto part = next_part()) {
        parts.push_back(*part);
      }
    }
    return parts;
  }

  bool is_done() const { return at_ == text_.size(); }

 private:
  std::optional<StreamPart> next_part() {
    const std::size_t start = at_;
    const int first_line = line_;
    while (at_ < text_.size()) {
      const std::string_view line = text_.substr(at_, text_.find('\n', at_) + 1 - at_);
      const std::size_t length = at_ - start;
      problem_ = problem_of(line, length == 0);
      if (!problem_.empty()) {
        return std::nullopt;
      }
      at_ += line.size();
      ++line_;
      if (length > 0 && line.starts_with("---")) {
        return StreamPart{text_.substr(start, length), first_line};
      }
    }
    return StreamPart{text_.substr(start), first_line};
  }

  static std::string_view problem_of(std::string_view line, bool is_first) {
    if (line.starts_with("\uFEFF") && !is_first) {
      return "Kubernetes would read the byte order mark on this line as part of a key or value; remove it";
    }
    if (!line.starts_with("---")) {
      return "";
    }
    const std::string_view rest = trim(line.substr(3 + leading_space(line.substr(3))));
    const bool is_comment = rest.starts_with('#') && (is_first || !contains(rest, '\r'));
    return rest.empty() || is_comment ? "" : "only a comment may follow --- on its line";
  }

  std::string_view text_;
  const std::string& file_;
  std::size_t at_ = 0;
  int line_;
  std::string_view problem_;
};

Documents read_yaml_stream(std::string raw_text, const std::string& file, std::size_t* alias_bytes,
                           int first_line = 1) {
  // A stream of empty documents must not take memory for each.
  constexpr std::size_t kPartsAtOnce = 8192;
  const std::string text = with_plain_line_ends(std::move(raw_text));
  StreamCutter cutter(text, file, first_line);
  YamlParser parser(file, alias_bytes);
  Documents documents;
  while (!cutter.is_done()) {
    const std::vector<StreamPart> parts = cutter.take(kPartsAtOnce);
    std::vector<std::optional<Document>> common(parts.size());
    for_each_batch_in_parallel(parts.size(), [&](std::size_t first, std::size_t end) {
      JsonPool pool;
      for (std::size_t i = first; i < end; ++i) {
        common[i] = read_common_yaml(parts[i].text, file, parts[i].first_line, pool);
      }
    });
    documents.reserve(documents.empty() ? parts.size() : 0);
    // The others share the limit on aliases, so they are read in order.
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Document document = common[i] ? std::move(*common[i]) : parser.parse(parts[i].text, parts[i].first_line);
      if (!document.value.is_null()) {
        documents.push_back(std::move(document));
      }
    }
  }
  return documents;
}

// kubectl turns to YAML where the JSON ends, unless it has read two values by then.
Documents read_json_then_yaml(std::string_view text, const std::string& file, std::size_t* alias_bytes) {
  JsonStream json = parse_json_stream(text, file);
  if (!json.problem.empty()) {
    if (json.documents.size() > 1 || json.out_of_range) {
      throw Error(json.problem);
    }
    const std::string_view rest = text.substr(json.end);
    const std::size_t start = json.end + std::min(leading_space(rest), std::min(rest.find('\n'), rest.size()) + 1);
    const auto line = static_cast<int>(1 + std::ranges::count(text.substr(0, start), '\n'));
    try {
      append_documents(json.documents, read_yaml_stream(std::string(text.substr(start)), file, alias_bytes, line));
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

Documents read_documents(std::string bytes, const std::string& file, std::size_t* alias_bytes) {
  std::string text = decode_input(std::move(bytes), file);
  const std::string_view head = std::string_view(text).substr(0, kJsonSniffBytes);
  const bool json = head.substr(leading_space(head)).starts_with('{');
  return json ? read_json_then_yaml(text, file, alias_bytes) : read_yaml_stream(std::move(text), file, alias_bytes);
}

Json read_value(std::string bytes, const std::string& file) {
  const std::string text = decode_input(std::move(bytes), file);
  JsonStream json = parse_json_stream(text, file);
  Documents documents = json.problem.empty() ? std::move(json.documents) : read_yaml_stream(text, file, nullptr);
  if (documents.size() > 1) {
    throw Error(documents[1].source.describe() + ": expected one value, but this is a second");
  }
  return documents.empty() ? Json() : std::move(documents.front().value);
}

}  // namespace rendergate
