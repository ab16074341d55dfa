#include "plugin/gitops/applicationset/templating.h"

#include "engine/base/error.h"
#include "engine/base/regex.h"
#include "engine/base/unevaluated.h"

namespace rendergate::applicationset {
namespace {

// The default syntax. A tag that names no string parameter stays as it is.
std::string replace_tags(std::string_view text, const Json& parameters) {
  static const Regex kTagOnOneLine(R"(\{\{.*\}\})");
  if (!kTagOnOneLine.found_in(text)) {
    return std::string(text);
  }
  std::string out;
  for (std::size_t open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    const std::size_t close = text.find("}}", open + 2);
    if (close == std::string_view::npos) {
      throw Error("a {{ has no }}");
    }
    const std::string_view name = trim(text.substr(open + 2, close - open - 2));
    const Json& value = field(parameters, name);
    if (value.is_string() && !name.empty()) {
      out.append(text.substr(0, open)).append(text_of(value));
      Expansion::require_within_limit(out.size());
    } else {
      out.append(text.substr(0, close + 2));
    }
    text.remove_prefix(close + 2);
  }
  return out.append(text);
}

// The parameters that these generators give as maps of strings, in which `index` finds "" for a missing key.
void add_string_maps(const Json& parent, Strings& paths) {
  for (const Json& entry : items_at(parent, "generators")) {
    if (field(entry, "clusters").is_object()) {
      paths.insert(paths.end(), {"metadata.labels", "metadata.annotations"});
    }
    if (!members_at(entry, "clusters", "values").empty() || !members_at(entry, "git", "values").empty()) {
      paths.emplace_back("values");
    }
    add_string_maps(field(entry, "matrix"), paths);
    add_string_maps(field(entry, "merge"), paths);
  }
}

}  // namespace

Templating::Templating(const Cursor& spec) : go_template_(spec["goTemplate"].flag()) {
  if (!go_template_) {
    return;
  }
  for (const Cursor& option : spec["goTemplateOptions"].items()) {
    const std::string choice =
        option.choice({"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"});
    options_.missing_key_is_error = choice == "missingkey=error";
    options_.missing_key_is_zero = choice == "missingkey=zero";
  }
  add_string_maps(spec.json(), options_.string_maps);
}

std::string Templating::render(const std::string& text, const Json& parameters, const Cursor& place) const {
  if (!has_substring(text, "{{")) {
    return text;
  }
  try {
    std::string filled =
        go_template_ ? gotemplate::Template(text).render(parameters, options_) : replace_tags(text, parameters);
    expansion_.add_bytes(filled.size());
    return filled;
  } catch (const Error& error) {
    place.fail(concat("cannot be rendered: ", error.what()));
  } catch (const Unevaluated& gap) {
    throw Unevaluated(concat(place.place(), ": ", gap.what()), gap.way_out());
  }
}

std::string Templating::fill_text(const Cursor& text, const Json& parameters) const {
  return render(text.text(), parameters, text);
}

Json Templating::fill(const Cursor& value, const Json& parameters) const {
  if (value.json().is_string()) {
    return fill_text(value, parameters);
  }
  if (value.json().is_array()) {
    Json list = Json::array();
    for (const Cursor& item : value.items()) {
      list.push_back(fill(item, parameters));
    }
    return list;
  }
  if (!value.json().is_object()) {
    return value.json();
  }
  Json map = Json::object();
  for (const auto& [key, member] : members_of(value.json())) {
    if (!member.is_null()) {
      const Cursor place = value[key];
      map[render(key, parameters, place)] = fill(place, parameters);
    }
  }
  return map;
}

void Templating::add_values(const Cursor& values, Json& parameters) const {
  Json added = Json::object();
  for (const auto& [key, text] : values.text_map()) {
    Json& slot = go_template_ ? ensure_field(added, "values", key) : added["values." + key];
    slot = render(text, parameters, values[key]);
  }
  set_fields(parameters, added);
}

Json Templating::counted(Json made, const Cursor& maker) const {
  try {
    expansion_.add(made);
  } catch (const Error& error) {
    maker.fail(concat("makes too much: the set is ", error.what()));
  }
  return made;
}

}  // namespace rendergate::applicationset
