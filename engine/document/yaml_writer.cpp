#include "engine/document/yaml_writer.h"

#include <cstring>
#include <numeric>

#include "engine/base/parallel.h"
#include "engine/document/yaml_quoting.h"

namespace rendergate {
namespace {

// Appends to a string that it keeps padded with spaces, so that an indent costs nothing and a short piece little.
class Output {
 public:
  explicit Output(std::string& text) : text_(text), end_(text.size()) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() { text_.resize(end_); }

  void skip(std::size_t spaces) {
    constexpr std::size_t kPadding = 512;
    if (end_ + spaces > text_.size()) {
      text_.resize(end_ + spaces + kPadding, ' ');
    }
    end_ += spaces;
  }

  void add(std::string_view piece) {
    skip(piece.size());
    std::memcpy(&text_[end_ - piece.size()], piece.data(), piece.size());
  }

 private:
  std::string& text_;
  std::size_t end_;
};

class YamlWriter {
 public:
  explicit YamlWriter(std::string& out) : out_(out) {}

  // Starts where the output stands, which is the column `indent`, and ends its last line.
  void write(const Json& value, std::size_t indent) {
    if (!is_block(value)) {
      write_leaf(value, std::max(indent, kYamlIndent));
    } else if (value.is_object()) {
      write_map(members_of(value), indent);
    } else {
      write_list(items_of(value), indent);
    }
  }

 private:
  static bool is_block(const Json& value) { return value.is_structured() && !value.empty(); }

  void write_leaf(const Json& value, std::size_t indent) {
    if (is_plain_word(text_of(value))) {
      out_.add(text_of(value));
    } else if (value.is_string()) {
      std::string text;
      append_yaml_text(text, text_of(value), indent);
      out_.add(text);
    } else if (value.is_boolean()) {
      out_.add(is_true(value) ? "true" : "false");
    } else if (value.is_number_integer() && !value.is_number_unsigned()) {
      out_.add(std::to_string(integer_of(value)));
    } else {
      std::string text = to_json_text(value);
      // YAML 1.1 wants a point in a float that has an exponent.
      if (value.is_number_float() && !contains(text, '.') && contains(text, 'e')) {
        text.insert(text.find('e'), ".0");
      }
      out_.add(text);
    }
    out_.add("\n");
  }

  void write_map(const Json::object_t& members, std::size_t indent) {
    std::size_t margin = 0;
    for (const auto& [key, member] : members) {
      out_.skip(std::exchange(margin, indent));
      write_key(key, indent);
      if (is_block(member)) {
        const std::size_t inner = member.is_object() ? indent + kYamlIndent : indent;
        out_.add(":\n");
        out_.skip(inner);
        write(member, inner);
      } else {
        out_.add(": ");
        write_leaf(member, indent + kYamlIndent);
      }
    }
  }

  void write_key(std::string_view key, std::size_t indent) {
    // Readers look only 1024 characters ahead for a key's colon.
    constexpr std::size_t kLongestImplicitKey = 1000;
    if (key.size() <= kLongestImplicitKey && is_plain_word(key)) {
      out_.add(key);
      return;
    }
    std::string text;
    append_yaml_key(text, key);
    out_.add(text.size() <= kLongestImplicitKey ? text : concat("? ", text, '\n', std::string(indent, ' ')));
  }

  void write_list(const Json::array_t& items, std::size_t indent) {
    std::size_t margin = 0;
    for (const Json& item : items) {
      out_.skip(std::exchange(margin, indent));
      out_.add("- ");
      write(item, indent + kYamlIndent);
    }
  }

  Output out_;
};

}  // namespace

std::string to_yaml(const Json& value) {
  std::string out;
  YamlWriter(out).write(value, 0);
  return out;
}

std::string to_yaml_stream(const Documents& documents) {
  Strings batches((documents.size() + kDocumentsPerBatch - 1) / kDocumentsPerBatch);
  const auto write = [&](std::size_t i) {
    std::string& out = batches[i / kDocumentsPerBatch];
    out += i == 0 ? "" : "---\n";
    YamlWriter(out).write(documents[i].value, 0);
  };
  for_each_document_in_parallel(documents.size(), write);
  std::string stream;
  stream.reserve(std::transform_reduce(batches.begin(), batches.end(), std::size_t{0}, std::plus(),
                                       std::mem_fn(&std::string::size)));
  for (const std::string& batch : batches) {
    stream += batch;
  }
  return stream;
}

}  // namespace rendergate
