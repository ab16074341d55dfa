#include "engine/document/repeated_keys.h"

namespace rendergate {
namespace {

// A mark is an element of the marked place, with an index that no list reaches.
LineTable::Place mark_of(LineTable::Place place) { return LineTable::child(place, SIZE_MAX / 2); }

bool is_marked(const LineTable& lines, LineTable::Place place) { return lines.line_of(mark_of(place)) != 0; }

void find_marks(const Json& value, const LineTable& lines, LineTable::Place place, FieldPath& path,
                std::vector<FieldPath>& found) {
  const auto visit = [&](FieldPath::Step step, const Json& child) {
    const LineTable::Place inner = LineTable::child_at(place, step);
    path.push(std::move(step));
    if (is_marked(lines, inner)) {
      found.push_back(path);
    }
    find_marks(child, lines, inner, path, found);
    path.pop();
  };
  for (std::size_t i = 0; i < items_of(value).size(); ++i) {
    visit(i, value[i]);
  }
  for (const auto& [key, member] : members_of(value)) {
    visit(key, member);
  }
}

std::vector<FieldPath> marked_paths(const Json& value, const Source& source) {
  std::vector<FieldPath> found;
  if (source.lines && source.lines->has_repeated_keys) {
    FieldPath path;
    find_marks(value, *source.lines, source.root, path, found);
  }
  return found;
}

// Whether the document is the first item of a List that has `items` twice.
bool follows_lost_items(const Source& source) {
  const LineTable::Place items = LineTable::child(LineTable::kRoot, "items");
  return source.root == LineTable::child(items, 0) && source.lines && source.lines->has_repeated_keys &&
         is_marked(*source.lines, items);
}

}  // namespace

void note_repeated_key(LineTable& lines, LineTable::Place member) {
  lines.has_repeated_keys = true;
  lines.add(mark_of(member), 1);
}

std::vector<RepeatedKey> repeated_keys_of(const Json& value, const Source& source) {
  if (follows_lost_items(source)) {
    return {{{}, "the List has items twice, so the first are lost; the separator --- is missing between two Lists"}};
  }
  std::vector<FieldPath> paths = marked_paths(value, source);
  if (!paths.empty() && contains(paths, FieldPath{"kind"})) {
    return {{{"kind"},
             concat("two objects are written as one, so the first is lost; the separator ",
                    source.root == LineTable::kRoot ? "---" : "-", " is missing between them")}};
  }
  std::vector<RepeatedKey> repeats;
  repeats.reserve(paths.size());
  for (FieldPath& path : paths) {
    repeats.push_back({std::move(path), "this key is written twice, so its first value is lost"});
  }
  return repeats;
}

Source source_without_lines(const Document& document, std::string file) {
  const std::vector<FieldPath> paths = marked_paths(document.value, document.source);
  if (paths.empty()) {
    return {.file = std::move(file)};
  }
  const auto marks = std::make_shared<LineTable>();
  for (const FieldPath& path : paths) {
    note_repeated_key(*marks, Source().inside(path).root);
  }
  marks->seal();
  return {.file = std::move(file), .lines = marks};
}

}  // namespace rendergate
