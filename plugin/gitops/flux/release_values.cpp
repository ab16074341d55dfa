#include "plugin/gitops/flux/release_values.h"

#include "engine/base/regex.h"
#include "engine/document/go_values.h"
#include "engine/document/yaml_reader.h"
#include "engine/document/yaml_writer.h"
#include "plugin/gitops/flux/assignment.h"
#include "plugin/gitops/flux/references.h"

namespace rendergate::flux {
namespace {

// SOPS notes the type of each value. Gives whether any was encrypted.
bool replace_ciphertext(Json& value) {
  if (const std::string& text = text_of(value); holds_ciphertext(text)) {
    if (text.ends_with("type:bool]")) {
      value = false;
    } else if (text.ends_with("type:int]") || text.ends_with("type:float]")) {
      value = 1;
    } else {
      value = kEncryptedPlaceholder;
    }
    return true;
  }
  bool found = false;
  change_each_child(value, [&](Json& part) { found = replace_ciphertext(part) || found; });
  return found;
}

std::string escaped_for_set(std::string_view text) { return Regex(R"([\\,.=\[\]{}])").replace_all(text, R"(\${0})"); }

// Flux reads the text as Helm's --set does, or as --set-string if it is in quotes.
void assign_at_path(Json& values, const Cursor& reference, const std::string& text) {
  const std::string path = reference["targetPath"].text() + '=';
  const bool quoted =
      (text.starts_with('"') && text.ends_with('"')) || (text.starts_with('\'') && text.ends_with('\''));
  if (holds_ciphertext(text)) {
    assign(values, concat(path, kEncryptedPlaceholder), Scalars::text);
  } else if (reference["literal"].flag()) {
    assign(values, path + escaped_for_set(text), Scalars::text);
  } else if (quoted) {
    assign(values, concat(path, trim(text, "'\"")), Scalars::text);
  } else {
    assign(values, path + text, Scalars::typed);
  }
}

// Flux merges the inline values in before an assignment, and again at the end. Its merge shares each map or list that
// has no map to merge with, so an assignment into one of those changes the inline values too, and survives.
void keep_shared_changes(Json& own, const Json& before, const Json& after) {
  if (!own.is_object()) {
    return;
  }
  for (auto& [key, member] : own.writable_members()) {
    const Json& changed = field(after, key);
    if (member.is_object() && field(before, key).is_object()) {
      keep_shared_changes(member, field(before, key), changed);
    } else if ((member.is_object() && changed.is_object()) ||
               (member.is_array() && changed.is_array() && changed.size() == member.size())) {
      member = changed;
    }
  }
}

// A values file gives a chart floats, which print as 1e+06. Only --set gives it the integers of a targetPath.
void list_integers(const Json& value, const std::string& path, Strings& assignments) {
  if (value.is_number_integer()) {
    assignments.push_back(concat(path, '=', to_json_text(value)));
  }
  for (const auto& [key, member] : members_of(value)) {
    list_integers(member, concat(path, path.empty() ? "" : ".", escaped_for_set(key)), assignments);
  }
  for (std::size_t i = 0; i < items_of(value).size(); ++i) {
    list_integers(value[i], concat(path, '[', i, ']'), assignments);
  }
}

Json read_values_entry(const std::string& text, const std::string& name, const Cursor& reference) {
  if (text.starts_with("ENC[")) {
    return Json::object();
  }
  Json values = read_value(text, name);
  if (!values.is_object() && !values.is_null()) {
    reference.fail(concat("needs a map in ", name, ", not ", type_phrase(values)));
  }
  if (replace_ciphertext(values)) {
    values.erase("sops");
  }
  return values;
}

}  // namespace

void merge_values(Json& values, const Json& over) {
  if (over.is_object()) {
    override_with(values, over);
  }
}

Strings set_release_values(HelmOptions& options, const Document& release, const Environment& environment) {
  const Cursor spec = Cursor(release)["spec"];
  Strings warnings;
  const auto warn_of_encrypted = [&](std::string_view holder) {
    warnings.push_back(concat(release.source.describe(), ": ", title_of(release.value), " has unknown values: ", holder,
                              " is SOPS-encrypted; the chart was judged without the real ones"));
  };
  Json own = spec["values"].present() ? spec["values"].json() : Json::object();
  if (!own.is_object()) {
    spec["values"].fail(concat("must be a map, not ", type_phrase(own)));
  }
  if (replace_ciphertext(own)) {
    warn_of_encrypted("spec.values");
  }
  own = with_floats(std::move(own));
  Json values = Json::object();
  for (const Cursor& reference : spec["valuesFrom"].items()) {
    const std::optional<ReferencedData> data = find_data(reference, release.value, environment);
    const std::string key = reference["valuesKey"].text("values.yaml");
    if (!data || (!data->entries.contains(key) && reference["optional"].flag())) {
      continue;
    }
    const std::string name = concat("the key ", quote(key), " of ", data->title);
    if (!data->entries.contains(key)) {
      reference.fail(concat("needs ", name, ", which is not there"));
    }
    const std::string& text = data->entries.at(key);
    if (holds_ciphertext(text)) {
      warn_of_encrypted(name);
    }
    if (reference["targetPath"].text().empty()) {
      merge_values(values, with_floats(read_values_entry(text, name, reference)));
      continue;
    }
    const Json before = values;
    merge_values(values, own);
    try {
      assign_at_path(values, reference, text);
    } catch (const Error& error) {
      reference.fail(
          concat("cannot set ", name, " as Helm's --set would: ", error.what(), "; for plain text, set literal: true"));
    }
    keep_shared_changes(own, before, values);
  }
  merge_values(values, own);
  options.inline_values = to_yaml(values);
  list_integers(values, "", options.assignments);
  return warnings;
}

}  // namespace rendergate::flux
