#include "engine/document/yaml_parser.h"

#include <cmath>
#include <set>

#include "engine/base/encoding.h"
#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/base/unicode.h"
#include "engine/document/repeated_keys.h"
#include "engine/document/yaml_events.h"
#include "engine/document/yaml_scalar.h"

namespace rendergate {
namespace {

constexpr std::string_view kCoreTagPrefix = "tag:yaml.org,2002:";

// Roughly what a value costs in memory, so that aliases of many tiny values count for what they are.
constexpr std::size_t kBytesPerValue = 48;

enum class Booleans { also_yes_and_no, only_true_and_false };

// Builds a value from events the way Kubernetes' YAML library does.
class ValueBuilder {
 public:
  ValueBuilder(YamlEvents& events, LineTable& lines, std::size_t& alias_bytes,
               Booleans booleans = Booleans::also_yes_and_no)
      : events_(events), lines_(lines), alias_bytes_(alias_bytes), booleans_(booleans) {}

  Json read_value(LineTable::Place place, std::size_t depth) {
    Json value = read_node(place, depth);
    if (!value.is_number_float() && !value.is_number_unsigned()) {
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
    if (events_.event().type == YamlEvent::Type::alias) {
      return read_alias(depth);
    }
    if (events_.event().anchor.empty()) {
      return read_content(place, depth);
    }
    const auto anchored = std::make_shared<Anchored>();
    anchors_[std::string(events_.event().anchor)] = anchored;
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
    const std::string_view name = events_.event().text;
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
    if (events_.event().type == YamlEvent::Type::scalar) {
      return read_scalar();
    }
    reach_depth(depth + 1);
    return events_.event().type == YamlEvent::Type::map_start ? read_map(place, depth + 1)
                                                              : read_list(place, depth + 1);
  }

  bool is_untagged_plain() const { return events_.event().plain && events_.event().tag.empty(); }

  Json read_scalar() {
    const std::string_view text = events_.event().text;
    bytes_ += text.size();
    if (is_untagged_plain()) {
      auto resolved = resolve_plain_scalar(text);
      const bool is_word = booleans_ == Booleans::only_true_and_false && resolved && resolved->is_boolean() &&
                           !one_of(ascii_lower(text), {"true", "false"});
      return resolved && !is_word ? std::move(*resolved) : Json(text);
    }
    const std::string_view tag = events_.event().tag;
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
    if (type == "timestamp" && is_timestamp(text)) {
      return text;
    }
    if (value && type == "float" && value->is_number() && !value->is_number_unsigned()) {
      return value->get<double>();
    }
    if (value && ((type == "bool" && value->is_boolean()) || (type == "int" && value->is_number_integer()) ||
                  (type == "null" && value->is_null()))) {
      return *value;
    }
    events_.fail(concat("the value is not of the type !!", type));
  }

  Json read_list(LineTable::Place place, std::size_t depth) {
    Json::array_t items;
    while (events_.advance() != YamlEvent::Type::end) {
      const LineTable::Place item = LineTable::child(place, items.size());
      lines_.add(item, events_.event().line);
      items.push_back(read_value(item, depth));
    }
    return items;
  }

  Json read_map(LineTable::Place place, std::size_t depth) {
    Json::object_t members;
    // A key that came from a merge is there to be overwritten.
    std::set<std::string> merged_keys;
    while (events_.advance() != YamlEvent::Type::end) {
      if (is_merge_key()) {
        read_merge(place, depth, members, merged_keys);
        continue;
      }
      const int line = events_.event().line;
      const std::string key = read_key(place, depth);
      const LineTable::Place member = LineTable::child(place, key);
      lines_.add(member, line);
      events_.advance();
      Json value = read_value(member, depth);
      const Json* earlier = members.find(key);
      if (earlier != nullptr && merged_keys.erase(key) == 0 && (*earlier != value || (depth == 1 && key == "kind"))) {
        note_repeated_key(lines_, member);
      }
      members[key] = std::move(value);
    }
    return members;
  }

  bool is_merge_key() const {
    if (events_.event().type != YamlEvent::Type::scalar || events_.event().text != "<<") {
      return false;
    }
    const std::string_view tag = events_.event().tag;
    return is_untagged_plain() || tag == "!" || tag == concat(kCoreTagPrefix, "merge");
  }

  std::string read_key(LineTable::Place place, std::size_t depth) {
    // Nearly every key is a plain word, which needs no value built.
    if (events_.event().type == YamlEvent::Type::scalar && is_untagged_plain() && events_.event().anchor.empty() &&
        !resolve_plain_scalar(events_.event().text)) {
      bytes_ += kBytesPerValue + events_.event().text.size();
      return std::string(events_.event().text);
    }
    const Json key = read_node(place, depth);
    if (key.is_null() || key.is_structured()) {
      events_.fail(
          concat("a key cannot be ", type_phrase(key), key.is_object() ? "; quote text that starts with {" : ""));
    }
    if (key.is_number_unsigned()) {
      events_.fail("this number is too large for a key; quote it");
    }
    return key.is_string() ? text_of(key) : scalar_key_text(key);
  }

  // Unlike in the YAML specification, a merge overwrites the keys that stand before it.
  void read_merge(LineTable::Place place, std::size_t depth, Json::object_t& into, std::set<std::string>& keys) {
    // The key may carry an anchor.
    read_node(place, depth);
    const bool written_as_list = events_.advance() == YamlEvent::Type::list_start;
    const Json merged = read_node(place, depth);
    const Json::array_t maps = written_as_list ? items_of(merged) : Json::array_t(1, merged);
    for (auto map = maps.rbegin(); map != maps.rend(); ++map) {
      if (!map->is_object()) {
        events_.fail("<< needs a map, an alias of a map, or a list of these");
      }
      for (const auto& [key, value] : members_of(*map)) {
        into[key] = value;
        keys.insert(key);
      }
    }
  }

  YamlEvents& events_;
  LineTable& lines_;
  std::size_t& alias_bytes_;
  Booleans booleans_;
  std::map<std::string, std::shared_ptr<Anchored>, std::less<>> anchors_;
  std::size_t bytes_ = 0;
  std::size_t deepest_ = 0;
  bool inside_anchor_ = false;
};

}  // namespace

Document YamlParser::parse(std::string_view text, int first_line) {
  YamlEvents events(text, file_, first_line);
  std::size_t& alias_bytes = shared_alias_bytes_ != nullptr ? *shared_alias_bytes_ : own_alias_bytes_;
  Document document;
  for (bool first = true; events.advance() == YamlEvent::Type::document_start; first = false) {
    events.advance();
    const auto lines = std::make_shared<LineTable>();
    const int line = events.event().line;
    Json value = ValueBuilder(events, *lines, alias_bytes).read_value(LineTable::kRoot, 0);
    events.advance();
    if (value.is_null()) {
      continue;
    }
    if (!first) {
      throw Error(concat(file_, ':', line, ": ", kDroppedText));
    }
    lines->seal();
    document = {std::move(value), {file_, line, lines}};
  }
  return document;
}

Json::array_t parse_as_go_yaml_v3(std::string_view text, const std::string& file) {
  YamlEvents events(text, file, 1);
  LineTable lines;
  std::size_t alias_bytes = 0;
  Json::array_t values;
  while (events.advance() == YamlEvent::Type::document_start) {
    events.advance();
    values.push_back(
        ValueBuilder(events, lines, alias_bytes, Booleans::only_true_and_false).read_value(LineTable::kRoot, 0));
    events.advance();
  }
  std::erase(values, Json());
  return values;
}

}  // namespace rendergate
