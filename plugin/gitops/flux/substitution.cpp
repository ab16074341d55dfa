#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "plugin/gitops/flux/envsubst.h"
#include "plugin/gitops/flux/go_yaml.h"
#include "plugin/gitops/flux/references.h"
#include "plugin/gitops/flux/steps.h"
#include "plugin/render/expansion.h"

namespace rendergate::flux {
namespace {

struct Variables {
  StringMap values;

  // For each encrypted variable, the object that holds it.
  StringMap encrypted;
};

bool is_variable_name(std::string_view name) {
  const auto is_allowed = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_allowed);
}

void add_variables(Variables& variables, const StringMap& entries, const std::string& holder, const Cursor& place) {
  for (const auto& [name, value] : entries) {
    if (!is_variable_name(name)) {
      place.fail(concat("gives ", quote(name), ", which is no variable name: use letters, digits and _"));
    }
    if (holds_ciphertext(value)) {
      variables.values[name] = kEncryptedPlaceholder;
      variables.encrypted[name] = holder;
    } else {
      variables.values[name] = replace_all(value, "\n", "");
      variables.encrypted.erase(name);
    }
  }
}

Variables load_variables(const Cursor& post_build, const Json& owner, const Environment& environment) {
  Variables variables;
  for (const Cursor& reference : post_build["substituteFrom"].items()) {
    if (const std::optional<ReferencedData> data = find_data(reference, owner, environment)) {
      add_variables(variables, data->entries, data->title, reference);
    }
  }
  add_variables(variables, post_build["substitute"].text_map(), title_of(owner), post_build["substitute"]);
  return variables;
}

class ObjectSubstitution {
 public:
  ObjectSubstitution(const StringMap& values, const Document& document, Expansion& expansion)
      : envsubst_(values), document_(&document), expansion_(&expansion) {}

  Json apply() { return substituted(document_->value); }
  const Envsubst& envsubst() const { return envsubst_; }

 private:
  Json substituted(const Json& value) {
    if (value.is_string()) {
      return substituted_text(text_of(value));
    }
    if (!value.is_structured()) {
      return value;
    }
    Json result = value.is_object() ? Json::object() : Json::array();
    for (const Json& item : items_of(value)) {
      path_.push(result.size());
      result.push_back(substituted(item));
      path_.pop();
    }
    for (const auto& [key, member] : members_of(value)) {
      path_.push(key);
      const Json new_key = substituted_text(key);
      if (new_key.is_null() || new_key.is_structured()) {
        fail(concat("the key becomes ", type_phrase(new_key)));
      }
      result[new_key.is_string() ? text_of(new_key) : to_json_text(new_key)] = substituted(member);
      path_.pop();
    }
    return result;
  }

  Json substituted_text(const std::string& text) {
    if (!has_substring(text, "${") && !has_substring(text, "$$")) {
      return text;
    }
    const Style style = style_of(text);
    std::string expanded;
    try {
      expanded = envsubst_.expand(as_written(text, style));
    } catch (const Error& error) {
      fail(concat(error.what(), "; write $${ for a literal ${"));
    }
    Json result = style == Style::block ? Json(expanded) : read_again(expanded);
    try {
      expansion_->add(result);
    } catch (const Error& error) {
      fail(error.what());
    }
    return result;
  }

  Json read_again(const std::string& text) const {
    const bool in_list = !path_.empty() && std::holds_alternative<std::size_t>(path_.steps().back());
    try {
      const Json holder = read_value(concat(in_list ? "- " : "value: ", text, '\n'), "");
      return in_list ? holder[0] : holder["value"];
    } catch (const Error&) {
      // The parser's message could show a Secret's value.
      fail("it is no longer valid YAML with the variables' values in it");
    }
  }

  [[noreturn]] void fail(std::string_view problem) const {
    const Json& object = document_->value;
    throw Error(concat(document_->source.describe(path_), ": ", kind_of(object), ' ', name_of(object), ": ",
                       path_.describe(object), ": postBuild fails: ", problem));
  }

  Envsubst envsubst_;
  const Document* document_;
  Expansion* expansion_;
  FieldPath path_;
};

void warn_of_variables(Strings& warnings, const Document& document, const Envsubst& envsubst,
                       const Variables& variables, std::string_view fate_of_unset) {
  const std::string user = concat(document.source.describe(), ": ",
                                  ResourceId::of(document.value, namespace_of(document.value)).to_string());
  for (const std::string& name : envsubst.unset()) {
    warnings.push_back(concat(user, " uses ${", name, "}, which has no value and no default; ", fate_of_unset));
  }
  for (const std::string& name : envsubst.used()) {
    if (const auto holder = variables.encrypted.find(name); holder != variables.encrypted.end()) {
      warnings.push_back(concat(user, " uses ${", name, "}, whose value is unknown: it is SOPS-encrypted in ",
                                holder->second, "; it was judged as ", quote(kEncryptedPlaceholder)));
    }
  }
}

void refuse_encrypted_variables(const Document& document, const Envsubst& envsubst, const Variables& variables) {
  for (const std::string& name : envsubst.used()) {
    if (const auto holder = variables.encrypted.find(name); holder != variables.encrypted.end()) {
      throw Unevaluated(concat(document.source.describe(), ": ", title_of(document.value), " uses ${", name,
                               "}, whose value is SOPS-encrypted in ", holder->second),
                        "give the value in the clear with --cluster, or let the object read it from a Secret");
    }
  }
}

void refuse_unset_variables(const Document& document, const Envsubst& envsubst) {
  if (!envsubst.unset().empty()) {
    throw Error(concat(document.source.describe(), ": ",
                       ResourceId::of(document.value, namespace_of(document.value)).to_string(), " uses ${",
                       join(envsubst.unset(), "}, ${"),
                       "} with no value and no default, at which this Flux stops; give a value in postBuild, or write "
                       "$${ for a literal ${"));
  }
}

// With no variable at all, Flux leaves every object alone, even defaults and malformed expressions.
void warn_of_idle_variables(Strings& warnings, const Document& document) {
  const Variables none;
  Expansion expansion;
  ObjectSubstitution substitution(none.values, document, expansion);
  try {
    substitution.apply();
  } catch (const Error&) {
    return;
  }
  warn_of_variables(warnings, document, substitution.envsubst(), none,
                    "postBuild gives no variables, so Flux leaves it as it is");
}

}  // namespace

bool disables_substitution(const Json& object) {
  return text_at(labels_of(object), kSubstitutionSwitch) == "disabled" ||
         text_at(annotations_of(object), kSubstitutionSwitch) == "disabled";
}

void substitute_variables(Render& render, const Document& kustomization, const Environment& environment) {
  const Cursor post_build = Cursor(kustomization)["spec"]["postBuild"];
  if (!post_build.present()) {
    return;
  }
  const Variables variables = load_variables(post_build, kustomization.value, environment);
  const bool idle = variables.values.empty() && post_build["substituteStrategy"].text() != "Always";
  Expansion expansion;
  for (Document& document : render.documents) {
    if (disables_substitution(document.value)) {
      continue;
    }
    if (idle) {
      warn_of_idle_variables(render.warnings, document);
      continue;
    }
    ObjectSubstitution substitution(variables.values, document, expansion);
    Json result = substitution.apply();
    if (environment.behaviour.refuses_unset_variables) {
      refuse_unset_variables(document, substitution.envsubst());
    }
    if (environment.needs_real_values) {
      refuse_encrypted_variables(document, substitution.envsubst(), variables);
    }
    warn_of_variables(render.warnings, document, substitution.envsubst(), variables, "Flux puts in an empty string");
    document.value = std::move(result);
  }
}

}  // namespace rendergate::flux
