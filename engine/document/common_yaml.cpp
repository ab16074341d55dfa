#include "engine/document/common_yaml.h"

#include <cmath>
#include <forward_list>
#include <span>

#include "engine/base/limits.h"
#include "engine/base/unicode.h"
#include "engine/document/yaml_scalar.h"

namespace rendergate {
namespace {

constexpr std::size_t kBlockBytes = 32;

// Without a branch, so that the compiler checks many bytes at once.
bool is_ordinary_ascii_block(const char* block) {
  unsigned char others = 0;
  for (std::size_t i = 0; i < kBlockBytes; ++i) {
    const auto outside = static_cast<unsigned char>(static_cast<unsigned char>(block[i] - ' ') > '~' - ' ');
    others |= outside & static_cast<unsigned char>(block[i] != '\n');
  }
  return others == 0;
}

// Whether the only control character is LF, and no other character is special to YAML.
bool has_only_ordinary_characters(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (at + kBlockBytes <= text.size() && is_ordinary_ascii_block(&text[at])) {
      at += kBlockBytes;
    } else if ((c >= ' ' && c <= '~') || c == '\n') {
      ++at;
    } else if (const char32_t wide = next_code_point(text, at);
               wide < 0xA0 || wide == 0x2028 || wide == 0x2029 || (wide >= 0xFDD0 && wide <= 0xFFFF)) {
      return false;
    }
  }
  return true;
}

bool is_gap(char c) { return c == ' ' || c == '\n'; }

// The text ends in LF and every scan stops at one, which spares the checks for its end.
class CommonYamlReader {
 public:
  // `lines` may be null.
  CommonYamlReader(std::string_view text, int first_line, LineTable* lines, JsonPool& pool)
      : at_(text.data()), end_(text.data() + text.size()), line_(first_line), lines_(lines), pool_(pool) {
    constexpr std::size_t kUsualOpenMembers = 32;
    open_members_.reserve(kUsualOpenMembers);
  }

  // Of the document's source it sets only the line.
  std::optional<Document> read() {
    if (rest().starts_with("---\n")) {
      next_line();
    }
    find_content();
    Document document{.source = {.line = line_}};
    if (column_ != kEnd) {
      document.value = read_block(LineTable::kRoot, 1);
    }
    if (declined_ || column_ != kEnd) {
      return std::nullopt;
    }
    if (lines_ != nullptr) {
      lines_->seal();
    }
    return document;
  }

 private:
  using Place = LineTable::Place;
  static constexpr std::ptrdiff_t kEnd = -1;

  std::string_view rest() const { return {at_, end_}; }

  // Records that a member or an element of `parent` starts on this line, and gives its place.
  template <typename Step>
  Place enter(Place parent, Step step) {
    if (lines_ == nullptr) {
      return parent;
    }
    const Place place = LineTable::child(parent, step);
    lines_->add(place, line_);
    return place;
  }

  // From here on the text reads as ended, so that every loop does.
  Json decline() {
    static constexpr std::string_view kNothing = "\n\n";
    declined_ = true;
    at_ = end_ = kNothing.data();
    column_ = kEnd;
    return {};
  }

  void skip_spaces() {
    const char* at = at_;
    while (*at == ' ') {
      ++at;
    }
    at_ = at;
  }

  void next_line() {
    at_ = *at_ == '\n' ? at_ + 1 : at_ + rest().find('\n') + 1;
    ++line_;
  }

  // From the start of a line to the next text that is no comment.
  void find_content() {
    for (; at_ < end_; next_line()) {
      const char* start = at_;
      constexpr std::string_view kIndent = "    ";
      while (rest().starts_with(kIndent)) {
        at_ += kIndent.size();
      }
      skip_spaces();
      if (*at_ != '\n' && *at_ != '#') {
        column_ = at_ - start;
        if (column_ == 0 && (rest().starts_with("---") || rest().starts_with("..."))) {
          decline();
        }
        return;
      }
    }
    column_ = kEnd;
  }

  bool at_line_end() const { return *at_ == '\n' || (*at_ == '#' && at_[-1] == ' '); }

  void finish_line() {
    skip_spaces();
    if (declined_ || !at_line_end()) {
      decline();
      return;
    }
    next_line();
    find_content();
  }

  bool at_list_item() const { return *at_ == '-' && is_gap(at_[1]); }
  bool at_quote() const { return *at_ == '"' || *at_ == '\''; }

  bool at_plain() const {
    static constexpr CharacterSet kIndicators("\n?:,[]{}#&*!|>'\"%@`");
    return !kIndicators.has(*at_) && !at_list_item();
  }

  // Up to the end of the line, a comment or the colon of a key, without the spaces before that.
  std::string_view scan_plain() {
    const char* start = at_;
    const char* at = start;
    static constexpr CharacterSet kMayEnd("\n:#");
    while (!kMayEnd.has(*at) || (*at == ':' && !is_gap(at[1])) || (*at == '#' && at[-1] != ' ')) {
      ++at;
    }
    at_ = at;
    return without_end_spaces(start);
  }

  std::string_view scan_plain_in_flow() {
    const char* start = at_;
    at_ += rest().find_first_of("\n,[]{}:#?");
    return without_end_spaces(start);
  }

  std::string_view without_end_spaces(const char* start) const {
    const std::string_view text(start, at_);
    return text.substr(0, text.find_last_not_of(' ') + 1);
  }

  std::string scan_quoted() {
    constexpr std::string_view kEscapes = "\"\\ntr";
    constexpr std::string_view kEscaped = "\"\\\n\t\r";
    const char mark = *at_++;
    std::string text;
    while (*at_ != '\n') {
      const char c = *at_++;
      if (c == mark && (mark == '"' || *at_ != mark)) {
        return text;
      }
      if (c == '\\' && mark == '"') {
        if (!contains(kEscapes, *at_)) {
          break;
        }
        text += kEscaped[kEscapes.find(*at_++)];
      } else {
        text += c;
        at_ += c == mark ? 1 : 0;
      }
    }
    decline();
    return "";
  }

  Json typed(std::string_view plain) {
    std::optional<Json> value = may_be_other_than_string(plain) ? resolve_plain_scalar(plain) : std::nullopt;
    if (!value) {
      return pool_.text(plain);
    }
    if (!value->is_number_float() && !value->is_number_unsigned()) {
      return std::move(*value);
    }
    return std::isfinite(value->get<double>()) ? json_number(value->get<double>()) : decline();
  }

  // Leaves the reader after the colon, or where it was if no key of plain text stands here. The key is valid
  // as long as the reader.
  std::optional<std::string_view> scan_key(bool in_flow) {
    // YAML looks only 1024 characters ahead for the colon.
    constexpr std::ptrdiff_t kLongestKey = 1000;
    const char* start = at_;
    const bool quoted = at_quote();
    if (!quoted && !at_plain()) {
      return std::nullopt;
    }
    const std::string_view key =
        quoted ? quoted_keys_.emplace_front(scan_quoted()) : (in_flow ? scan_plain_in_flow() : scan_plain());
    if (declined_) {
      return std::nullopt;
    }
    if (*at_ != ':' || !is_gap(at_[1]) || at_ - start > kLongestKey ||
        (!quoted && may_be_other_than_string(key) && (key == "<<" || resolve_plain_scalar(key)))) {
      at_ = start;
      return std::nullopt;
    }
    ++at_;
    return key;
  }

  Json read_block(Place place, std::size_t depth) {
    if (depth >= kMaxDocumentDepth) {
      return decline();
    }
    return at_list_item() ? read_list(place, depth) : read_map(scan_key(false), place, depth);
  }

  Json read_map(std::optional<std::string_view> key, Place place, std::size_t depth) {
    const std::ptrdiff_t column = column_;
    const std::size_t first = open_members_.size();
    for (; key; key = scan_key(false)) {
      const Place member = enter(place, *key);
      Json value = read_member(column, member, depth + 1);
      open_members_.emplace_back(*key, std::move(value));
      if (column_ != column) {
        return column_ < column ? close_map(first) : decline();
      }
    }
    return decline();
  }

  // Takes the open members from `first` on.
  Json close_map(std::size_t first) {
    const auto members = std::span(open_members_).subspan(first);
    std::ranges::sort(members, {}, &JsonPool::Member::first);
    if (std::ranges::adjacent_find(members, is_same_text, &JsonPool::Member::first) != members.end()) {
      return decline();
    }
    Json map = pool_.map(members);
    open_members_.resize(first);
    return map;
  }

  // Takes the open items from `first` on.
  Json close_list(std::size_t first) {
    Json list = pool_.list(std::span(open_items_).subspan(first));
    open_items_.resize(first);
    return list;
  }

  Json read_member(std::ptrdiff_t column, Place place, std::size_t depth) {
    skip_spaces();
    if (!at_line_end()) {
      return read_inline(column, place, depth);
    }
    finish_line();
    return column_ > column || (column_ == column && at_list_item()) ? read_block(place, depth) : Json();
  }

  Json read_list(Place place, std::size_t depth) {
    const std::ptrdiff_t column = column_;
    const std::size_t first = open_items_.size();
    while (column_ == column && at_list_item()) {
      const char* dash = at_++;
      skip_spaces();
      column_ += at_ - dash;
      const Place item = enter(place, open_items_.size() - first);
      if (at_list_item()) {
        open_items_.push_back(read_block(item, depth + 1));
      } else if (const auto key = scan_key(false)) {
        open_items_.push_back(read_map(key, item, depth + 1));
      } else {
        open_items_.push_back(read_inline(column, item, depth + 1));
      }
    }
    return column_ > column ? decline() : close_list(first);
  }

  // A value that starts on the line of its key or dash, which stands in the column `parent`.
  Json read_inline(std::ptrdiff_t parent, Place place, std::size_t depth) {
    if (*at_ == '|') {
      return read_literal(parent);
    }
    if (at_plain()) {
      return read_plain(parent);
    }
    Json value = read_flow(place, depth);
    finish_line();
    return value;
  }

  // Lines that follow at once and are indented go on with the text.
  Json read_plain(std::ptrdiff_t parent) {
    std::string_view text = scan_plain();
    std::string folded;
    for (;;) {
      const bool may_go_on = *at_ == '\n';
      const int line = line_;
      finish_line();
      if (column_ <= parent) {
        return typed(text);
      }
      if (!may_go_on || line_ != line + 1) {
        return decline();
      }
      if (folded.empty()) {
        folded = text;
      }
      text = folded.append(" ").append(scan_plain());
    }
  }

  Json read_literal(std::ptrdiff_t parent) {
    const char chomping = *++at_ == '-' || *at_ == '+' ? *at_++ : ' ';
    if (*at_ != '\n') {
      return decline();
    }
    next_line();
    const std::size_t indent = rest().find_first_not_of(' ');
    if (at_ == end_ || at_[indent] == '\n' || static_cast<std::ptrdiff_t>(indent) <= parent) {
      return decline();
    }
    std::string text;
    for (; at_ < end_; ++line_) {
      const std::string_view line = rest().substr(0, rest().find('\n') + 1);
      const std::size_t spaces = std::min(line.find_first_not_of(' '), indent);
      if (spaces < indent && line[spaces] != '\n') {
        break;
      }
      text += line.substr(spaces);
      at_ += line.size();
    }
    if (chomping != '+') {
      text.resize(text.find_last_not_of('\n') + (chomping == '-' ? 1 : 2));
    }
    find_content();
    return text;
  }

  Json read_flow(Place place, std::size_t depth) {
    if (at_quote()) {
      return pool_.text(scan_quoted());
    }
    if (*at_ == '[' || *at_ == '{') {
      return depth < kMaxDocumentDepth ? read_flow_collection(place, depth) : decline();
    }
    return at_plain() ? typed(scan_plain_in_flow()) : decline();
  }

  Json read_flow_collection(Place place, std::size_t depth) {
    const bool is_map = *at_++ == '{';
    const char closer = is_map ? '}' : ']';
    const std::size_t first = is_map ? open_members_.size() : open_items_.size();
    skip_spaces();
    for (bool more = *at_ != closer; more;) {
      if (!is_map) {
        open_items_.push_back(read_flow(enter(place, open_items_.size() - first), depth + 1));
      } else if (const std::optional<std::string_view> key = scan_key(true)) {
        skip_spaces();
        open_members_.emplace_back(*key, read_flow(enter(place, *key), depth + 1));
      } else {
        return decline();
      }
      skip_spaces();
      more = *at_ == ',';
      at_ += more ? 1 : 0;
      skip_spaces();
    }
    if (*at_ != closer) {
      return decline();
    }
    ++at_;
    return is_map ? close_map(first) : close_list(first);
  }

  const char* at_;
  const char* end_;
  int line_;
  LineTable* lines_;
  JsonPool& pool_;

  // Where the text that is being read starts on its line.
  std::ptrdiff_t column_ = kEnd;
  bool declined_ = false;
  std::forward_list<std::string> quoted_keys_;

  // The children of the maps and lists that have not ended yet.
  std::vector<JsonPool::Member> open_members_;
  Json::array_t open_items_;
};

std::shared_ptr<LineTable> table_read_later(std::string_view text, int first_line) {
  return std::make_shared<LineTable>([kept = std::string(text), first_line](LineTable& lines) {
    JsonPool pool;
    CommonYamlReader(kept, first_line, &lines, pool).read();
  });
}

}  // namespace

std::optional<Document> read_common_yaml(std::string_view text, const std::string& file, int first_line,
                                         JsonPool& pool) {
  if (!text.ends_with('\n') || !has_only_ordinary_characters(text)) {
    return std::nullopt;
  }
  // A short document keeps its text, which is about as large as its table, and is read again if a line is asked for.
  constexpr std::size_t kLongestKept = 8192;
  const bool keeps_text = text.size() <= kLongestKept;
  const auto lines = keeps_text ? table_read_later(text, first_line) : std::make_shared<LineTable>();
  std::optional<Document> document =
      CommonYamlReader(text, first_line, keeps_text ? nullptr : lines.get(), pool).read();
  if (document) {
    document->source.file = file;
    document->source.lines = lines;
  }
  return document;
}

}  // namespace rendergate
