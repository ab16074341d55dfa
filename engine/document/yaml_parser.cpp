#include "engine/document/yaml_parser.h"

#include <yaml.h>

#include <cmath>
#include <new>

#include "engine/base/encoding.h"
#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/base/unicode.h"
#include "engine/document/yaml_scalar.h"

namespace rendergate {
namespace {

constexpr std::string_view kCoreTagPrefix = "tag:yaml.org,2002:";

// Roughly what a value costs in memory, so that aliases of many tiny values count for what they are.
constexpr std::size_t kBytesPerValue = 48;

std::string_view view_of(const yaml_char_t* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

// libyaml's events, one at a time.
class EventStream {
 public:
  EventStream(std::string_view text, const std::string& file, int first_line)
      : text_(text), file_(file), first_line_(first_line) {
    if (yaml_parser_initialize(&parser_) == 0) {
      throw std::bad_alloc();
    }
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  }
  EventStream(const EventStream&) = delete;
  EventStream& operator=(const EventStream&) = delete;
  ~EventStream() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      fail_to_parse();
    }
    return event_.type;
  }

  const yaml_event_t& event() const { return event_; }
  int line() const { return line_of(event_.start_mark); }

  [[noreturn]] void fail(std::string_view problem) const { throw Error(concat(file_, ':', line(), ": ", problem)); }

 private:
  int line_of(const yaml_mark_t& mark) const { return first_line_ + static_cast<int>(mark.line); }

  [[noreturn]] void fail_to_parse() const {
    const std::string_view problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    if (parser_.error == YAML_READER_ERROR) {
      const auto line = first_line_ + std::ranges::count(text_.substr(0, parser_.problem_offset), '\n');
      throw Error(concat(file_, ':', line, ": not YAML text: ", problem, "; save the file as UTF-8"));
    }
    const std::string context =
        parser_.context != nullptr ? concat(' ', parser_.context, " from line ", line_of(parser_.context_mark)) : "";
    throw Error(concat(file_, ':', line_of(parser_.problem_mark), ':', parser_.problem_mark.column + 1,
                       ": invalid YAML: ", problem, context));
  }

  std::string_view text_;
  const std::string& file_;
  int first_line_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

// Builds a value from events the way Kubernetes' YAML library does.
class ValueBuilder {
 public:
  ValueBuilder(EventStream& events, LineTable& lines, std::size_t& alias_bytes)
      : events_(events), lines_(lines), alias_bytes_(alias_bytes) {}

  Json read_value(LineTable::Place place, std::size_t depth) {
    Json value = read_node(place, depth);
    if (!value.is_number_float()) {
      return value;
    }
    if (!std::isfinite(value.get<double>())) {
      events_.fail("JSON has no infinity or NaN, so Kubernetes refuses this value; quote it if it is text");
    }
    return json_number(value.get<double>());
  }

 private:
  struct Anchored {
    Json value;
    std::size_t bytes = 0;
    std::size_t height = 0;
    bool complete = false;
  };

  std::string_view anchor_name() const {
    const yaml_event_t& event = events_.event();
    if (event.type == YAML_SCALAR_EVENT) {
      return view_of(event.data.scalar.anchor);
    }
    return view_of(event.type == YAML_MAPPING_START_EVENT ? event.data.mapping_start.anchor
                                                          : event.data.sequence_start.anchor);
  }

  void reach_depth(std::size_t depth) {
    if (depth > kMaxDocumentDepth) {
      events_.fail(concat("over the nesting limit: values are nested more than ", kMaxDocumentDepth, " deep"));
    }
    deepest_ = std::max(deepest_, depth);
  }

  void spend_on_aliases(std::size_t bytes) {
    alias_bytes_ += bytes;
    if (alias_bytes_ > kMaxAliasBytes) {
      events_.fail(concat("over the alias limit: aliases expand to more than ", kMaxAliasBytes >> 20U, " MiB"));
    }
  }

  Json read_node(LineTable::Place place, std::size_t depth) {
    if (events_.event().type == YAML_ALIAS_EVENT) {
      return read_alias(depth);
    }
    if (anchor_name().empty()) {
      return read_content(place, depth);
    }
    const auto anchored = std::make_shared<Anchored>();
    anchors_[std::string(anchor_name())] = anchored;
    const std::size_t bytes_before = bytes_;
    const std::size_t deepest_before = std::exchange(deepest_, depth);
    const bool inside_anchor = std::exchange(inside_anchor_, true);
    Json value = read_content(place, depth);
    inside_anchor_ = inside_anchor;
    if (inside_anchor) {
      // Anchors inside anchors would otherwise keep a copy for each level, for free.
      spend_on_aliases(bytes_ - bytes_before);
    }
    *anchored = {value, bytes_ - bytes_before, deepest_ - depth, true};
    deepest_ = std::max(deepest_, deepest_before);
    return value;
  }

  Json read_alias(std::size_t depth) {
    const std::string_view name = view_of(events_.event().data.alias.anchor);
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      events_.fail(concat("the alias *", name, " has no anchor before it in this document"));
    }
    const Anchored& anchored = *found->second;
    if (!anchored.complete) {
      events_.fail(concat("the anchor &", name, " contains itself"));
    }
    reach_depth(depth + anchored.height);
    spend_on_aliases(anchored.bytes);
    bytes_ += anchored.bytes;
    return anchored.value;
  }

  Json read_content(LineTable::Place place, std::size_t depth) {
    bytes_ += kBytesPerValue;
    if (events_.event().type == YAML_SCALAR_EVENT) {
      return read_scalar();
    }
    reach_depth(depth + 1);
    return events_.event().type == YAML_MAPPING_START_EVENT ? read_map(place, depth + 1) : read_list(place, depth + 1);
  }

  std::string_view scalar_text() const {
    const auto& scalar = events_.event().data.scalar;
    return {reinterpret_cast<const char*>(scalar.value), scalar.length};
  }

  bool is_untagged_plain() const {
    const auto& scalar = events_.event().data.scalar;
    return scalar.tag == nullptr && scalar.style == YAML_PLAIN_SCALAR_STYLE;
  }

  Json read_scalar() {
    const std::string_view text = scalar_text();
    bytes_ += text.size();
    if (is_untagged_plain()) {
      auto resolved = resolve_plain_scalar(text);
      return resolved ? std::move(*resolved) : Json(text);
    }
    const std::string_view tag = view_of(events_.event().data.scalar.tag);
    return tag.starts_with(kCoreTagPrefix) ? read_tagged(tag.substr(kCoreTagPrefix.size()), text) : Json(text);
  }

  Json read_tagged(std::string_view type, std::string_view text) const {
    if (type == "binary") {
      const auto bytes = base64_decode(text);
      if (!bytes) {
        events_.fail("a !!binary value must be base64");
      }
      return valid_utf8(*bytes);
    }
    if (!one_of(type, {"bool", "int", "float", "null", "timestamp"})) {
      return text;
    }
    const auto value = resolve_plain_scalar(text);
    if (type == "timestamp" && text.size() >= 8 && text[4] == '-' && is_ambiguous_string(text)) {
      return text;
    }
    if (value && ((type == "bool" && value->is_boolean()) || (type == "int" && value->is_number_integer()) ||
                  (type == "float" && value->is_number()) || (type == "null" && value->is_null()))) {
      return *value;
    }
    events_.fail(concat("the value is not of the type !!", type));
  }

  Json read_list(LineTable::Place place, std::size_t depth) {
    Json::array_t items;
    while (events_.advance() != YAML_SEQUENCE_END_EVENT) {
      const LineTable::Place item = LineTable::child(place, items.size());
      lines_.add(item, events_.line());
      items.push_back(read_value(item, depth));
    }
    return items;
  }

  Json read_map(LineTable::Place place, std::size_t depth) {
    Json map = Json::object();
    auto& members = map.get_ref<Json::object_t&>();
    while (events_.advance() != YAML_MAPPING_END_EVENT) {
      if (is_merge_key()) {
        events_.advance();
        merge(read_node(place, depth), members);
        continue;
      }
      const int line = events_.line();
      std::string key = read_key(place, depth);
      const LineTable::Place member = LineTable::child(place, key);
      lines_.add(member, line);
      events_.advance();
      members.insert_or_assign(std::move(key), read_value(member, depth));
    }
    return map;
  }

  bool is_merge_key() const {
    if (events_.event().type != YAML_SCALAR_EVENT || scalar_text() != "<<") {
      return false;
    }
    const std::string_view tag = view_of(events_.event().data.scalar.tag);
    return is_untagged_plain() || tag == "!" || tag == concat(kCoreTagPrefix, "merge");
  }

  std::string read_key(LineTable::Place place, std::size_t depth) {
    // Nearly every key is a plain word, which needs no value built.
    if (events_.event().type == YAML_SCALAR_EVENT && is_untagged_plain() && anchor_name().empty() &&
        !resolve_plain_scalar(scalar_text())) {
      bytes_ += kBytesPerValue + scalar_text().size();
      return std::string(scalar_text());
    }
    const Json key = read_node(place, depth);
    if (key.is_null() || key.is_structured()) {
      events_.fail(
          concat("a key cannot be ", type_phrase(key), key.is_object() ? "; quote text that starts with {" : ""));
    }
    return key.is_string() ? text_of(key) : scalar_key_text(key);
  }

  // Unlike in the YAML specification, a merge overwrites the keys that stand before it.
  void merge(Json merged, Json::object_t& into) const {
    Json maps = merged.is_array() ? std::move(merged) : Json::array({std::move(merged)});
    for (auto map = maps.rbegin(); map != maps.rend(); ++map) {
      if (!map->is_object()) {
        events_.fail("<< needs a map or a list of maps");
      }
      for (auto& [key, value] : map->get_ref<Json::object_t&>()) {
        into.insert_or_assign(key, std::move(value));
      }
    }
  }

  EventStream& events_;
  LineTable& lines_;
  std::size_t& alias_bytes_;
  std::map<std::string, std::shared_ptr<Anchored>, std::less<>> anchors_;
  std::size_t bytes_ = 0;
  std::size_t deepest_ = 0;
  bool inside_anchor_ = false;
};

}  // namespace

Document YamlParser::parse(std::string_view text, int first_line) {
  EventStream events(text, file_, first_line);
  Document document;
  events.advance();
  while (events.advance() == YAML_DOCUMENT_START_EVENT) {
    events.advance();
    const auto lines = std::make_shared<LineTable>();
    const int line = events.line();
    Json value = ValueBuilder(events, *lines, alias_bytes_).read_value(LineTable::kRoot, 0);
    events.advance();
    if (value.is_null()) {
      continue;
    }
    if (!document.value.is_null()) {
      throw Error(concat(file_, ':', line, ": Kubernetes would silently drop this document: put --- before it on a ",
                         "line of its own, and end lines with LF or CRLF"));
    }
    lines->seal();
    document = {std::move(value), {file_, line, lines}};
  }
  return document;
}

}  // namespace rendergate
