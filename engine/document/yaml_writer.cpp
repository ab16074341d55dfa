#include "engine/document/yaml_writer.h"

#include <yaml.h>

#include <new>

#include "engine/base/error.h"
#include "engine/base/unicode.h"
#include "engine/document/yaml_scalar.h"

namespace rendergate {
namespace {

yaml_scalar_style_t style_for(std::string_view text) {
  bool multiline = false;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_code_point(text, at);
    // YAML 1.1 reads these as line breaks and 1.2 does not, so they are escaped.
    if (c == 0x85 || c == 0x2028 || c == 0x2029) {
      return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    }
    multiline = multiline || c == '\n';
  }
  if (multiline) {
    return trim(text).empty() ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_LITERAL_SCALAR_STYLE;
  }
  return is_ambiguous_string(text) ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE;
}

// YAML 1.1 wants a point in a float that has an exponent.
std::string literal_text(const Json& scalar) {
  std::string text = to_json_text(scalar);
  if (scalar.is_number_float() && !contains(text, '.') && contains(text, 'e')) {
    text.insert(text.find('e'), ".0");
  }
  return text;
}

class Emitter {
 public:
  explicit Emitter(std::string& out) {
    if (yaml_emitter_initialize(&emitter_) == 0) {
      throw std::bad_alloc();
    }
    const auto write = [](void* target, unsigned char* bytes, std::size_t size) {
      static_cast<std::string*>(target)->append(reinterpret_cast<const char*>(bytes), size);
      return 1;
    };
    yaml_emitter_set_output(&emitter_, write, &out);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);
  }
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  ~Emitter() { yaml_emitter_delete(&emitter_); }

  void write_document(const Json& value) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    write_value(value);
    // The stream is left open: its end would add a "..." line after some block scalars.
    emit(yaml_document_end_event_initialize(&event_, 1));
  }

 private:
  void emit(int initialized) {
    if (initialized == 0 || yaml_emitter_emit(&emitter_, &event_) == 0) {
      throw Error(concat("cannot write YAML: ", emitter_.problem != nullptr ? emitter_.problem : "text is not UTF-8"));
    }
  }

  void write_scalar(const std::string& text, yaml_scalar_style_t style) {
    emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr, reinterpret_cast<const yaml_char_t*>(text.data()),
                                      static_cast<int>(text.size()), 1, 1, style));
  }

  void write_value(const Json& value) {
    if (value.is_object()) {
      emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE));
      for (const auto& [key, member] : members_of(value)) {
        write_scalar(key, style_for(key));
        write_value(member);
      }
      emit(yaml_mapping_end_event_initialize(&event_));
    } else if (value.is_array()) {
      emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_SEQUENCE_STYLE));
      for (const Json& item : items_of(value)) {
        write_value(item);
      }
      emit(yaml_sequence_end_event_initialize(&event_));
    } else if (value.is_string()) {
      write_scalar(text_of(value), style_for(text_of(value)));
    } else {
      write_scalar(literal_text(value), YAML_PLAIN_SCALAR_STYLE);
    }
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
};

}  // namespace

std::string to_yaml(const Json& value) {
  std::string out;
  Emitter(out).write_document(value);
  return out;
}

std::string to_yaml_stream(const Documents& documents) {
  std::string out;
  for (const Document& document : documents) {
    out += out.empty() ? "" : "---\n";
    Emitter(out).write_document(document.value);
  }
  return out;
}

}  // namespace rendergate
