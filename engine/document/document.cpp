#include "engine/document/document.h"

namespace rendergate {
namespace {

// A table is seldom asked, so a short one is not worth sorting.
constexpr std::size_t kLongestUnsorted = 512;

LineTable::Place mix_place(LineTable::Place parent, std::uint64_t step) {
  const std::uint64_t mixed = (parent * 0x9E3779B97F4A7C15U + step + 1) * 0xBF58476D1CE4E5B9U;
  return mixed ^ (mixed >> 31U);
}

}  // namespace

LineTable::Place LineTable::child(Place parent, std::string_view key) {
  return mix_place(parent, std::hash<std::string_view>{}(key));
}

LineTable::Place LineTable::child(Place parent, std::size_t index) { return mix_place(parent, index); }

LineTable::Place LineTable::child_at(Place parent, const FieldPath::Step& step) {
  return std::visit([&](const auto& each) { return child(parent, each); }, step);
}

void LineTable::seal() {
  if (lines_.size() > kLongestUnsorted) {
    std::ranges::sort(lines_);
  }
  lines_.shrink_to_fit();
}

int LineTable::line_of(Place place) const {
  if (fill_) {
    std::call_once(filled_, fill_, const_cast<LineTable&>(*this));
  }
  // If a key is written twice, the later line counts.
  if (lines_.size() <= kLongestUnsorted) {
    const auto last =
        std::find_if(lines_.rbegin(), lines_.rend(), [&](const auto& each) { return each.first == place; });
    return last != lines_.rend() ? last->second : 0;
  }
  const auto after = std::ranges::upper_bound(lines_, place, {}, &std::pair<Place, int>::first);
  return after != lines_.begin() && std::prev(after)->first == place ? std::prev(after)->second : 0;
}

int Source::line_of(const FieldPath& path) const { return inside(path).line; }

Source Source::inside(const FieldPath& path) const {
  Source part = *this;
  for (const FieldPath::Step& step : path.steps()) {
    part.root = LineTable::child_at(part.root, step);
    if (const int found = lines ? lines->line_of(part.root) : 0; found != 0) {
      part.line = found;
    }
  }
  return part;
}

std::string Source::describe(const FieldPath& path) const {
  const int found = line_of(path);
  return found == 0 ? file : concat(file, ':', found);
}

void append_documents(Documents& to, Documents more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace rendergate
