#include "plugin/argocd/parameters.h"

#include <array>
#include <set>

#include "engine/base/error.h"
#include "engine/document/json_parser.h"

namespace rendergate::argocd {
namespace {

constexpr std::array<std::string_view, 9> kBuildVariables{
    "ARGOCD_APP_NAME",        "ARGOCD_APP_NAMESPACE",       "ARGOCD_APP_PROJECT_NAME",
    "ARGOCD_APP_REVISION",    "ARGOCD_APP_REVISION_SHORT",  "ARGOCD_APP_REVISION_SHORT_8",
    "ARGOCD_APP_SOURCE_PATH", "ARGOCD_APP_SOURCE_REPO_URL", "ARGOCD_APP_SOURCE_TARGET_REVISION"};

// Removes from `text`, which follows a dollar, the name that Go's os.Expand finds there. Nothing if there is no name.
std::optional<std::string_view> take_variable_name(std::string_view& text) {
  constexpr std::string_view kOneCharacterNames = "*#$@!?-0123456789";
  constexpr std::string_view kNameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  if (text.starts_with('{')) {
    const std::size_t close = text.find('}');
    const std::string_view name = close == std::string_view::npos ? "" : text.substr(1, close - 1);
    text.remove_prefix(close == std::string_view::npos ? 1 : close + 1);
    return name;
  }
  const bool is_short = !text.empty() && contains(kOneCharacterNames, text.front());
  const std::string_view name = text.substr(0, is_short ? 1 : text.find_first_not_of(kNameCharacters));
  text.remove_prefix(name.size());
  return name.empty() ? std::nullopt : std::optional(name);
}

// Puts in Argo CD's build variables, written $NAME or ${NAME}; $$ is a dollar. As in Argo CD, any other name gives
// nothing, so the sidecar's own environment cannot be read this way.
std::string with_build_variables(std::string_view text, const Variables& variables) {
  std::string out;
  for (std::size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
    out += text.substr(0, dollar);
    text.remove_prefix(dollar + 1);
    const auto name = take_variable_name(text);
    if (!name || *name == "$") {
      out += '$';
    } else if (contains(kBuildVariables, *name)) {
      out += variables(std::string(*name));
    }
  }
  return concat(out, text);
}

// A comma would start another assignment, except in a {list}.
std::string with_commas_escaped(std::string_view value) {
  if (value.starts_with('{') && value.ends_with('}')) {
    return std::string(value);
  }
  std::string out;
  for (const char c : value) {
    if (c == ',' && !out.ends_with('\\')) {
      out += '\\';
    }
    out += c;
  }
  return out;
}

void set_value_files(const Json& value, const ParameterContext& context, RenderOptions& options) {
  for (const Json& item : items_of(value)) {
    const fs::path file = with_build_variables(text_of(item), context.variables);
    if (file.empty() || has_substring(file.native(), "://") || contains(file.native(), '\0')) {
      throw Error(concat("helm-value-files: ", brief(item), " is not the path of a file inside the repository"));
    }
    const fs::path place = file.is_absolute() ? context.root / file.relative_path() : context.folder / file;
    options.boundary.require_inside(place, "helm-value-files: " + brief(item));
    options.helm.value_files.push_back(place);
  }
}

void set_inline_values(const Json& value, const ParameterContext& /*context*/, RenderOptions& options) {
  options.helm.inline_values = text_of(value);
}

void set_assignments(const Json& value, const ParameterContext& context, RenderOptions& options) {
  for (const auto& [key, item] : members_of(value)) {
    options.helm.assignments.push_back(
        concat(key, '=', with_commas_escaped(with_build_variables(text_of(item), context.variables))));
  }
}

void set_release_name(const Json& value, const ParameterContext& /*context*/, RenderOptions& options) {
  options.helm.release_name = text_of(value);
}

struct Parameter {
  std::string_view name;

  // The key of the Application's parameter that holds the value: "string", "array" or "map".
  std::string_view form;
  void (*apply)(const Json& value, const ParameterContext& context, RenderOptions& options);
};

constexpr std::array<Parameter, 4> kParameters{{
    {"helm-value-files", "array", set_value_files},
    {"helm-values", "string", set_inline_values},
    {"helm-parameters", "map", set_assignments},
    {"helm-release-name", "string", set_release_name},
}};

const Parameter& find_parameter(const std::string& name) {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : kParameters) {
    if (parameter.name == name) {
      return parameter;
    }
    names.push_back(parameter.name);
  }
  const std::string suggestion = did_you_mean(name, names);
  throw Error(concat("unknown plugin parameter ", quote(name),
                     suggestion.empty() ? "; the parameters are " + join(names, ", ") : suggestion));
}

bool has_form(const Json& value, std::string_view form) {
  if (form == "string") {
    return value.is_string();
  }
  return (form == "array" ? value.is_array() : value.is_object()) &&
         std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_string(); });
}

}  // namespace

void apply_parameters(const std::string& json, const ParameterContext& context, RenderOptions& options) {
  const std::optional<Json> parameters = parse_json(trim(json).empty() ? "null" : json);
  if (!parameters || (!parameters->is_null() && !parameters->is_array())) {
    throw Error("ARGOCD_APP_PARAMETERS is not a JSON list");
  }
  std::set<std::string_view> seen;
  for (const Json& given : items_of(*parameters)) {
    const Parameter& parameter = find_parameter(text_at(given, "name"));
    if (!seen.insert(parameter.name).second) {
      throw Error(concat("the plugin parameter ", parameter.name, " is given twice"));
    }
    for (const auto& [key, value] : members_of(given)) {
      if (key != "name" && !value.is_null() && (key != parameter.form || !has_form(value, key))) {
        throw Error(concat("the plugin parameter ", parameter.name, " takes its value under ", quote(parameter.form),
                           parameter.form == "string" ? "" : ", as strings", ", but has ", key, ": ", brief(value)));
      }
    }
    parameter.apply(field(given, parameter.form), context, options);
  }
}

}  // namespace rendergate::argocd
