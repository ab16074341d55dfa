#include <nlohmann/json.hpp>

#include "engine/document/json.h"

namespace rendergate {
namespace {

// Lays out lists and maps. Escapes and floats are left to nlohmann/json.
class JsonWriter {
 public:
  explicit JsonWriter(int indent) : indent_(indent) {}

  void write(const Json& value, std::size_t depth) {
    if (value.is_structured()) {
      write_entries(value, depth);
    } else if (value.is_string()) {
      write_text(text_of(value));
    } else if (value.is_number_float()) {
      out += nlohmann::json(value.get<double>()).dump();
    } else if (value.is_number()) {
      out += value.is_number_unsigned() ? concat(value.get<std::uint64_t>()) : concat(integer_of(value));
    } else if (value.is_boolean()) {
      out += is_true(value) ? "true" : "false";
    } else {
      out += "null";
    }
  }

  std::string out;

 private:
  void write_text(const std::string& text) {
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
      out.append("\"").append(text).append("\"");
    } else {
      out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
  }

  void write_entries(const Json& value, std::size_t depth) {
    out += value.is_object() ? '{' : '[';
    std::string_view separator;
    const auto start_entry = [&] {
      out += std::exchange(separator, ",");
      start_line(depth + 1);
    };
    for (const Json& item : items_of(value)) {
      start_entry();
      write(item, depth + 1);
    }
    for (const auto& [key, member] : members_of(value)) {
      start_entry();
      write_text(key);
      out += indent_ < 0 ? ":" : ": ";
      write(member, depth + 1);
    }
    if (!value.empty()) {
      start_line(depth);
    }
    out += value.is_object() ? '}' : ']';
  }

  void start_line(std::size_t depth) {
    if (indent_ >= 0) {
      out.append("\n").append(depth * static_cast<std::size_t>(indent_), ' ');
    }
  }

  int indent_;
};

}  // namespace

std::string to_json_text(const Json& value, int indent) {
  JsonWriter writer(indent);
  writer.write(value, 0);
  return std::move(writer.out);
}

}  // namespace rendergate
