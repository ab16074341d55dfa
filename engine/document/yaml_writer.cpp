#include "engine/document/yaml_writer.h"

#include <numeric>

#include "engine/base/parallel.h"
#include "engine/document/yaml_quoting.h"

namespace rendergate {
namespace {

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
    if (value.is_string()) {
      append_yaml_text(out_, text_of(value), indent);
    } else if (value.is_boolean()) {
      out_ += is_true(value) ? "true" : "false";
    } else if (value.is_number_integer() && !value.is_number_unsigned()) {
      out_ += std::to_string(integer_of(value));
    } else {
      std::string text = to_json_text(value);
      // YAML 1.1 wants a point in a float that has an exponent.
      if (value.is_number_float() && !contains(text, '.') && contains(text, 'e')) {
        text.insert(text.find('e'), ".0");
      }
      out_ += text;
    }
    out_ += '\n';
  }

  void write_map(const Json::object_t& members, std::size_t indent) {
    // Readers look only 1024 characters ahead for a key's colon.
    constexpr std::size_t kLongestImplicitKey = 1000;
    std::size_t margin = 0;
    for (const auto& [key, member] : members) {
      const std::size_t start = out_.append(std::exchange(margin, indent), ' ').size();
      append_yaml_key(out_, key);
      if (out_.size() - start > kLongestImplicitKey) {
        out_.insert(start, "? ").append("\n").append(indent, ' ');
      }
      out_ += ':';
      if (is_block(member)) {
        const std::size_t inner = member.is_object() ? indent + kYamlIndent : indent;
        out_ += '\n';
        out_.append(inner, ' ');
        write(member, inner);
      } else {
        out_ += ' ';
        write_leaf(member, indent + kYamlIndent);
      }
    }
  }

  void write_list(const Json::array_t& items, std::size_t indent) {
    std::size_t margin = 0;
    for (const Json& item : items) {
      out_.append(std::exchange(margin, indent), ' ').append("- ");
      write(item, indent + kYamlIndent);
    }
  }

  std::string& out_;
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
  for_each_in_parallel(documents.size(), write, kDocumentsPerBatch);
  std::string stream;
  stream.reserve(std::transform_reduce(batches.begin(), batches.end(), std::size_t{0}, std::plus(),
                                       std::mem_fn(&std::string::size)));
  for (const std::string& batch : batches) {
    stream += batch;
  }
  return stream;
}

}  // namespace rendergate
