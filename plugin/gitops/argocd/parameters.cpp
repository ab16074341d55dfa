#include "plugin/gitops/argocd/parameters.h"

#include <array>
#include <set>

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "engine/kube/object/namespace.h"
#include "engine/kube/object/resource.h"

namespace rendergate::argocd {
namespace {

using Form = Parameter::Form;

// This stands for no field of an ApplicationSource. Without the plugin, a namespace's labels are in the sync policy.
constexpr std::string_view kNamespaceLabels = "namespaceLabels";

constexpr auto kParameters = std::to_array<Parameter>({
    {"helm-value-files", Form::array, "helm.valueFiles"},
    {"helm-ignore-missing-value-files", Form::flag, "helm.ignoreMissingValueFiles"},
    {"helm-values", Form::text, "helm.values"},
    {"helm-parameters", Form::named_values, "helm.parameters"},
    {"helm-string-parameters", Form::named_values, "helm.parameters", "value", "forceString"},
    {"helm-file-parameters", Form::named_values, "helm.fileParameters", "path"},
    {"helm-release-name", Form::text, "helm.releaseName"},
    {"helm-namespace", Form::text, "helm.namespace"},
    {"helm-skip-crds", Form::flag, "helm.skipCrds"},
    {"helm-skip-schema-validation", Form::flag, "helm.skipSchemaValidation"},
    {"helm-skip-tests", Form::flag, "helm.skipTests"},
    {"helm-kube-version", Form::text, "helm.kubeVersion"},
    {"helm-api-versions", Form::array, "helm.apiVersions"},
    {"kustomize-name-prefix", Form::text, "kustomize.namePrefix"},
    {"kustomize-name-suffix", Form::text, "kustomize.nameSuffix"},
    {"kustomize-images", Form::array, "kustomize.images"},
    {"kustomize-replicas", Form::named_values, "kustomize.replicas", "count"},
    {"kustomize-common-labels", Form::map, "kustomize.commonLabels"},
    {"kustomize-force-common-labels", Form::flag, "kustomize.forceCommonLabels"},
    {"kustomize-label-without-selector", Form::flag, "kustomize.labelWithoutSelector"},
    {"kustomize-label-include-templates", Form::flag, "kustomize.labelIncludeTemplates"},
    {"kustomize-common-annotations", Form::map, "kustomize.commonAnnotations"},
    {"kustomize-force-common-annotations", Form::flag, "kustomize.forceCommonAnnotations"},
    {"kustomize-common-annotations-envsubst", Form::flag, "kustomize.commonAnnotationsEnvsubst"},
    {"kustomize-namespace", Form::text, "kustomize.namespace"},
    {"kustomize-patches", Form::yaml_list, "kustomize.patches"},
    {"kustomize-components", Form::array, "kustomize.components"},
    {"kustomize-ignore-missing-components", Form::flag, "kustomize.ignoreMissingComponents"},
    {"kustomize-kube-version", Form::text, "kustomize.kubeVersion"},
    {"kustomize-api-versions", Form::array, "kustomize.apiVersions"},
    {"directory-recurse", Form::flag, "directory.recurse"},
    {"directory-include", Form::text, "directory.include"},
    {"directory-exclude", Form::text, "directory.exclude"},
    {"directory-disable-extension-filter", Form::flag, "directory.disableExtensionFilter"},
    {"jsonnet-ext-vars", Form::named_values, "directory.jsonnet.extVars"},
    {"jsonnet-ext-code", Form::named_values, "directory.jsonnet.extVars", "value", "code"},
    {"jsonnet-tlas", Form::named_values, "directory.jsonnet.tlas"},
    {"jsonnet-tla-code", Form::named_values, "directory.jsonnet.tlas", "value", "code"},
    {"jsonnet-libs", Form::array, "directory.jsonnet.libs"},
    {"namespace-labels", Form::map, kNamespaceLabels},
});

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

bool fits_collection(const Json& value, std::string_view collection) {
  if (collection == "string") {
    return value.is_string();
  }
  return (collection == "array" ? value.is_array() : value.is_object()) &&
         !any_child(value, std::not_fn(&Json::is_string));
}

const Json& value_of_parameter(const Parameter& parameter, const Json& given) {
  const std::string_view collection = parameter.collection();
  for (const auto& [key, value] : members_of(given)) {
    if (key != "name" && !value.is_null() && (key != collection || !fits_collection(value, key))) {
      throw Error(concat("the plugin parameter ", parameter.name, " takes its value under ", quote(collection),
                         collection == "string" ? "" : ", as strings", ", but has ", key, ": ", brief(value)));
    }
  }
  return field(given, collection);
}

void set_native_field(const Parameter& parameter, const Json& value, Json& native) {
  const std::string name = concat("the plugin parameter ", parameter.name);
  if (parameter.form == Form::flag) {
    if (!one_of(text_of(value), {"true", "false"})) {
      throw Error(concat(name, R"( takes "true" or "false", not )", brief(value)));
    }
    native = text_of(value) == "true";
  } else if (parameter.form == Form::yaml_list) {
    native = read_value(text_of(value), name);
    if (!native.is_null() && !native.is_array()) {
      throw Error(concat(name, " takes a YAML list, not ", type_phrase(native)));
    }
  } else if (parameter.form == Form::named_values) {
    for (const auto& [key, item] : members_of(value)) {
      Json& entry = ensure_list(native).emplace_back(Json::object());
      entry["name"] = key;
      ensure_field(entry, parameter.value_key) = item;
      if (!parameter.mark.empty()) {
        ensure_field(entry, parameter.mark) = true;
      }
    }
  } else {
    native = value;
  }
}

// Labels that an app only claimed could get it past a policy, so they are rendered: what is judged is then applied.
void add_namespace_labels(const Json& labels, const std::string& name, Documents& documents) {
  if (name.empty()) {
    throw Error("the plugin parameter namespace-labels needs an Application with a destination namespace");
  }
  const auto is_destination = [&](const Document& document) {
    return group_kind_of(document.value) == GroupKind{"", "Namespace"} && name_of(document.value) == name;
  };
  if (std::ranges::none_of(documents, is_destination)) {
    Json made = namespace_object(name);
    // Like a namespace that Argo CD manages, it outlives the app.
    ensure_field(made, "metadata", "annotations", "argocd.argoproj.io/sync-options") = "Prune=false,Delete=false";
    documents.insert(documents.begin(), Document{std::move(made), Source{.file = "namespace-labels"}});
  }
  for (Document& document : documents) {
    if (is_destination(document)) {
      Json merged = labels;
      set_fields(merged, Json(members_of(labels_of(document.value))));
      ensure_field(document.value, "metadata", "labels") = std::move(merged);
    }
  }
}

}  // namespace

std::string_view Parameter::collection() const {
  if (form == Form::map || form == Form::named_values) {
    return "map";
  }
  return form == Form::array ? "array" : "string";
}

std::span<const Parameter> plugin_parameters() { return kParameters; }

Json source_from_parameters(const Json& parameters) {
  Json source = Json::object();
  std::set<std::string_view> seen;
  for (const Json& given : items_of(parameters)) {
    const Parameter& parameter = find_parameter(text_at(given, "name"));
    if (!seen.insert(parameter.name).second) {
      throw Error(concat("the plugin parameter ", parameter.name, " is given twice"));
    }
    const Json& value = value_of_parameter(parameter, given);
    if (value.is_string() ? !text_of(value).empty() : !value.empty()) {
      set_native_field(parameter, value, FieldPath::from_dotted(parameter.native_field).ensure_in(source));
    }
  }
  return source;
}

Render render_with_parameters(const Json& parameters, const SourceContext& context) {
  const Document source{source_from_parameters(parameters), Source{.file = "the plugin parameters"}};
  Render render = render_source(source, context);
  if (const Json& labels = field(source.value, kNamespaceLabels); !labels.empty()) {
    add_namespace_labels(labels, context.variables("ARGOCD_APP_NAMESPACE"), render.documents);
  }
  return render;
}

}  // namespace rendergate::argocd
