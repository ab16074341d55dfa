#include "engine/document/json_parser.h"

#include <iterator>
#include <limits>
#include <nlohmann/json.hpp>

#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/document/repeated_keys.h"

namespace rendergate {
namespace {

struct Progress {
  const char* at;
  int line = 1;

  // The parser reads one character past a number, and that may be a line break.
  int last_token_line = 1;
};

// Lets the parser's caller see how far it has read.
struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  Progress* progress;

  reference operator*() const { return *at; }
  bool operator==(const CountingIterator& other) const { return at == other.at; }
  CountingIterator& operator++() {
    if (*at == '\n') {
      ++progress->line;
    } else {
      progress->last_token_line = progress->line;
    }
    progress->at = ++at;
    return *this;
  }
};

// Receives nlohmann/json's events, to record lines and to type numbers as Kubernetes does.
class JsonBuilder {
 public:
  JsonBuilder(const std::string& file, const Progress& progress) : file_(file), progress_(progress) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) {
    const bool fits = value <= std::numeric_limits<std::int64_t>::max();
    return add(fits ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<double>(value)));
  }
  bool number_float(double value, const std::string& /*text*/) { return add(json_number(value)); }
  bool string(std::string& value) { return add(value); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    key_ = name;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
    // What stands after "last read" is the input itself, which may be a secret.
    std::string_view cause = error.what();
    out_of_range_ = dynamic_cast<const nlohmann::json::out_of_range*>(&error) != nullptr;
    cause = cause.substr(0, cause.find("; last read"));
    const std::size_t colon = cause.find(": ");
    cause = colon == std::string_view::npos ? cause : cause.substr(colon + 2);
    problem_ = concat(file_, ':', progress_.last_token_line,
                      ": invalid JSON: ", out_of_range_ ? "the number is too large" : cause);
    return false;
  }

  const std::string& problem() const { return problem_; }
  bool out_of_range() const { return out_of_range_; }

  Document finish() {
    lines_->seal();
    return {std::move(root_), {file_, lines_->line_of(LineTable::kRoot), lines_}};
  }

 private:
  // A list or map that is being read, and its key in the map around it.
  struct Open {
    Json value;
    std::string key;
    LineTable::Place place;
  };

  // Records the line of the value that begins here.
  LineTable::Place begin_value() {
    LineTable::Place place = LineTable::kRoot;
    if (!open_.empty()) {
      const auto& [parent, key, around] = open_.back();
      place = parent.is_object() ? LineTable::child(around, key_) : LineTable::child(around, parent.size());
      if (parent.contains(key_)) {
        note_repeated_key(*lines_, place);
      }
    }
    lines_->add(place, progress_.last_token_line);
    return place;
  }

  void end_value(std::string_view key, Json value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (Json& parent = open_.back().value; parent.is_object()) {
      parent.set(key, std::move(value));
    } else {
      parent.push_back(std::move(value));
    }
  }

  bool add(Json value) {
    begin_value();
    end_value(key_, std::move(value));
    return true;
  }

  bool open(Json container) {
    if (open_.size() == kMaxDocumentDepth) {
      throw Error(concat(file_, ':', progress_.line, ": over the nesting limit: values are nested more than ",
                         kMaxDocumentDepth, " deep"));
    }
    open_.push_back({std::move(container), key_, begin_value()});
    return true;
  }

  bool close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    end_value(closed.key, std::move(closed.value));
    return true;
  }

  const std::string& file_;
  const Progress& progress_;
  Json root_;
  std::shared_ptr<LineTable> lines_ = std::make_shared<LineTable>();
  std::vector<Open> open_;
  std::string key_;
  std::string problem_;
  bool out_of_range_ = false;
};

}  // namespace

JsonStream parse_json_stream(std::string_view text, const std::string& file) {
  JsonStream stream;
  Progress progress{text.data()};
  const char* end = text.data() + (text.find_last_not_of(" \t\r\n") + 1);
  while (progress.at < end) {
    JsonBuilder builder(file, progress);
    // A stream holds maps, lists and the nulls between them. The parser would read past the end of a number.
    const std::string_view rest = trim({progress.at, end});
    const bool must_be_last =
        !rest.starts_with('{') && !rest.starts_with('[') && (stream.documents.empty() || !rest.starts_with("null"));
    if (!nlohmann::json::sax_parse(CountingIterator{progress.at, &progress}, CountingIterator{end, &progress}, &builder,
                                   nlohmann::json::input_format_t::json, must_be_last)) {
      stream.problem = builder.problem();
      stream.out_of_range = builder.out_of_range();
      break;
    }
    stream.documents.push_back(builder.finish());
    stream.end = progress.at - text.data();
  }
  return stream;
}

std::optional<Json> parse_json(std::string_view text) {
  JsonStream stream = parse_json_stream(text, "JSON text");
  if (!stream.problem.empty() || stream.documents.size() != 1) {
    return std::nullopt;
  }
  return std::move(stream.documents.front().value);
}

}  // namespace rendergate
