#include "plugin/render/glob.h"

#include <set>

#include "engine/base/text.h"

namespace rendergate {
namespace {

std::string regex_literal(char c) { return concat(contains(std::string_view(R"(\.+*?()|[]{}^$)"), c) ? "\\" : "", c); }

// `rest` follows the opening bracket. One that is never closed stays open, for the regular expression to refuse.
std::string take_glob_class(std::string_view& rest) {
  const bool negated = rest.starts_with('!');
  rest.remove_prefix(negated ? 1 : 0);
  const std::size_t close = rest.find(']');
  std::string out = negated ? "[^" : "[";
  for (const char c : rest.substr(0, close)) {
    out += regex_literal(c);
  }
  rest.remove_prefix(close == std::string_view::npos ? rest.size() : close + 1);
  return close == std::string_view::npos ? out : out + ']';
}

std::string glob_as_regex(std::string_view rest) {
  std::string out;
  int depth = 0;
  while (!rest.empty()) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c == '*') {
      out += ".*";
    } else if (c == '?') {
      out += '.';
    } else if (c == '[') {
      out += take_glob_class(rest);
    } else if (c == '{') {
      ++depth;
      out += "(?:";
    } else if (c == '}' && depth > 0) {
      --depth;
      out += ')';
    } else if (c == ',' && depth > 0) {
      out += '|';
    } else if (c == '\\' && !rest.empty()) {
      out += regex_literal(rest.front());
      rest.remove_prefix(1);
    } else {
      out += regex_literal(c);
    }
  }
  return concat("(?s)^(?:", out, ")$");
}

void add_folder_and_subfolders(const fs::path& folder, std::set<fs::path>& found) {
  if (!found.insert(folder).second) {
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.is_symlink() && entry.is_directory()) {
      add_folder_and_subfolders(entry.path(), found);
    }
  }
}

void add_matching_children(const fs::path& folder, const Regex& glob, std::set<fs::path>& found) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (glob.found_in(entry.path().filename().string())) {
      found.insert(entry.path());
    }
  }
}

std::set<fs::path> step_through_glob(const std::set<fs::path>& places, const std::string& part) {
  const Regex glob = text_glob(part);
  std::set<fs::path> next;
  for (const fs::path& place : places) {
    if (std::error_code ignored; !fs::is_directory(place, ignored)) {
      continue;
    }
    if (part == "**") {
      add_folder_and_subfolders(place, next);
    } else {
      add_matching_children(place, glob, next);
    }
  }
  return next;
}

}  // namespace

Regex text_glob(std::string_view pattern) {
  try {
    return Regex(glob_as_regex(pattern));
  } catch (const RegexError&) {
    throw Error(concat("the pattern ", quote(pattern), " is ill-formed; check its brackets and braces"));
  }
}

std::vector<fs::path> find_files(const fs::path& root, const fs::path& pattern) {
  std::set<fs::path> places{root};
  for (const fs::path& part : pattern.filename() == "**" ? pattern / "*" : pattern) {
    places = step_through_glob(places, part.string());
  }
  std::vector<fs::path> files(places.begin(), places.end());
  std::erase_if(files, [](const fs::path& path) { return !fs::is_regular_file(path); });
  std::stable_sort(files.begin(), files.end(),
                   [](const fs::path& a, const fs::path& b) { return a.parent_path() < b.parent_path(); });
  return files;
}

}  // namespace rendergate
