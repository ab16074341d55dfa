#include "engine/patch/diff.h"

#include <span>

#include "engine/document/yaml_writer.h"

namespace rendergate {
namespace {

constexpr std::size_t kContextLines = 3;

// Past this the changed middle is shown as removed and added whole, which keeps the cost linear.
constexpr std::size_t kMostComparisons = 4'000'000;

struct DiffLine {
  char mark;
  std::string_view text;
};

using LineSpan = std::span<const std::string_view>;

void mark_all(LineSpan lines, char mark, std::vector<DiffLine>& out) {
  for (const std::string_view line : lines) {
    out.push_back({mark, line});
  }
}

// Pairs the lines that stay, by the longest common subsequence.
void align_lines(LineSpan old_lines, LineSpan new_lines, std::vector<DiffLine>& out) {
  std::size_t i = 0;
  std::size_t j = 0;
  if (old_lines.size() * new_lines.size() <= kMostComparisons) {
    const std::size_t width = new_lines.size() + 1;
    std::vector<std::uint32_t> common((old_lines.size() + 1) * width);
    for (std::size_t row = old_lines.size(); row-- > 0;) {
      for (std::size_t column = new_lines.size(); column-- > 0;) {
        const std::size_t at = row * width + column;
        common[at] = old_lines[row] == new_lines[column] ? common[at + width + 1] + 1
                                                         : std::max(common[at + width], common[at + 1]);
      }
    }
    while (i < old_lines.size() && j < new_lines.size()) {
      if (old_lines[i] == new_lines[j]) {
        out.push_back({' ', old_lines[i++]});
        ++j;
      } else if (common[(i + 1) * width + j] >= common[i * width + j + 1]) {
        out.push_back({'-', old_lines[i++]});
      } else {
        out.push_back({'+', new_lines[j++]});
      }
    }
  }
  mark_all(old_lines.subspan(i), '-', out);
  mark_all(new_lines.subspan(j), '+', out);
}

std::vector<DiffLine> diff_lines(LineSpan old_lines, LineSpan new_lines) {
  const std::size_t shorter = std::min(old_lines.size(), new_lines.size());
  std::size_t head = 0;
  while (head < shorter && old_lines[head] == new_lines[head]) {
    ++head;
  }
  std::size_t tail = 0;
  while (head + tail < shorter && old_lines.last(tail + 1)[0] == new_lines.last(tail + 1)[0]) {
    ++tail;
  }
  std::vector<DiffLine> out;
  mark_all(old_lines.first(head), ' ', out);
  align_lines(old_lines.first(old_lines.size() - tail).subspan(head),
              new_lines.first(new_lines.size() - tail).subspan(head), out);
  mark_all(old_lines.last(tail), ' ', out);
  return out;
}

std::string format_hunks(const std::vector<DiffLine>& lines) {
  std::vector<bool> shown(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (std::size_t near = i - std::min(i, kContextLines);
         lines[i].mark != ' ' && near < std::min(lines.size(), i + kContextLines + 1); ++near) {
      shown[near] = true;
    }
  }
  std::string out;
  std::size_t old_line = 1;
  std::size_t new_line = 1;
  for (std::size_t i = 0; i < lines.size();) {
    const bool is_hunk = shown[i];
    const std::size_t old_start = old_line;
    const std::size_t new_start = new_line;
    std::string body;
    for (; i < lines.size() && shown[i] == is_hunk; ++i) {
      body += concat(lines[i].mark, lines[i].text, '\n');
      old_line += lines[i].mark != '+' ? 1 : 0;
      new_line += lines[i].mark != '-' ? 1 : 0;
    }
    if (is_hunk) {
      out += concat("@@ -", old_start, ',', old_line - old_start, " +", new_start, ',', new_line - new_start, " @@\n",
                    body);
    }
  }
  return out;
}

void add_differing_paths(const Json& before, const Json& after, const FieldPath& path, std::set<FieldPath>& paths) {
  if (before == after) {
    return;
  }
  if (before.type() != after.type() || !before.is_structured()) {
    paths.insert(path);
    return;
  }
  if (items_of(after).size() > items_of(before).size()) {
    paths.insert(path);
  }
  for (std::size_t i = 0; i < items_of(before).size(); ++i) {
    if (i < after.size()) {
      add_differing_paths(before[i], after[i], path / i, paths);
    } else {
      paths.insert(path / i);
    }
  }
  for (const auto& [key, member] : members_of(before)) {
    if (after.contains(key)) {
      add_differing_paths(member, after[key], path / key, paths);
    } else {
      paths.insert(path / key);
    }
  }
  for (const auto& [key, member] : members_of(after)) {
    if (!before.contains(key)) {
      paths.insert(path / key);
    }
  }
}

}  // namespace

std::string diff_as_yaml(const Json& before, const Json& after) {
  const std::string old_text = to_yaml(before);
  const std::string new_text = to_yaml(after);
  const auto old_lines = before.is_null() ? std::vector<std::string_view>() : split(trim(old_text, "\n"), "\n");
  const auto new_lines = after.is_null() ? std::vector<std::string_view>() : split(trim(new_text, "\n"), "\n");
  return format_hunks(diff_lines(old_lines, new_lines));
}

std::set<FieldPath> differing_paths(const Json& before, const Json& after) {
  std::set<FieldPath> paths;
  add_differing_paths(before, after, {}, paths);
  return paths;
}

}  // namespace rendergate
