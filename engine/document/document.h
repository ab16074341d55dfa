#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "engine/document/field_path.h"
#include "engine/document/json.h"

namespace rendergate {

// The line of every value in one document, keyed by a hash of its path so that it costs a few bytes a value.
class LineTable {
 public:
  using Place = std::uint64_t;
  static constexpr Place kRoot = 0;

  static Place child(Place parent, std::string_view key);
  static Place child(Place parent, std::size_t index);
  static Place child_at(Place parent, const FieldPath::Step& step);

  LineTable() = default;

  // A table that `fill` adds to when it is first asked for a line, from whichever thread. Most never are.
  explicit LineTable(std::function<void(LineTable&)> fill) : fill_(std::move(fill)) {}

  void add(Place place, int line) { lines_.emplace_back(place, line); }

  // Prepares the table for line_of(). Nothing may be added afterwards.
  void seal();

  // The line of a value, or 0 if the document has none at that place.
  int line_of(Place place) const;

  // Whether the document has a key twice. repeated_keys.h finds which.
  bool has_repeated_keys = false;

 private:
  std::function<void(LineTable&)> fill_;
  mutable std::once_flag filled_;
  std::vector<std::pair<Place, int>> lines_;
};

// Where a document came from. `Source{.file = name}` is one whose lines are not known.
struct Source {
  std::string file;
  int line = 0;
  std::shared_ptr<const LineTable> lines;
  LineTable::Place root = LineTable::kRoot;

  // If a chart made the document: where its values are written, which is where the author can change it.
  std::shared_ptr<const std::string> values;

  // The line of the field, or of the nearest parent that the author wrote.
  int line_of(const FieldPath& path) const;

  // The source of a part of the document.
  Source inside(const FieldPath& path) const;

  // Where the field stands, as "file:line".
  std::string describe(const FieldPath& path = {}) const;
};

// One YAML or JSON document, with its origin beside it so that findings can name a file and a line.
struct Document {
  Json value;
  Source source;
};

using Documents = std::vector<Document>;

void append_documents(Documents& to, Documents more);

}  // namespace rendergate
