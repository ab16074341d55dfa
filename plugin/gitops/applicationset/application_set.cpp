#include "plugin/gitops/applicationset/application_set.h"

#include <set>

#include "engine/document/schema.h"
#include "engine/document/yaml_reader.h"
#include "engine/patch/json_patch.h"
#include "engine/patch/strategic_merge.h"
#include "plugin/gitops/applicationset/generators.h"

namespace rendergate::applicationset {
namespace {

// What a templatePatch needs to know of an Application: the one list that it merges into, and the fields that must stay
// strings, which an unquoted parameter may turn into numbers.
const Type& application_type() {
  static const Schema kSchema(R"(
    Application: metadata Metadata, spec Spec, ...;
    Metadata: name string, labels {}string, annotations {}string, finalizers [+]string, ...;
    Spec: project string, source Source, sources []Source, destination Destination, ...;
    Source: repoURL string, path string, chart string, targetRevision string, ...;
    Destination: server string, name string, namespace string, ...;
  )");
  return *kSchema.find("Application");
}

bool is_unset(const Json& value) {
  if (value.is_string()) {
    return text_of(value).empty();
  }
  return value.empty() || value == false || value == 0;
}

// A generator's template wins wherever it says something.
void fill_gaps(Json& own, const Json& base) {
  if (is_unset(own)) {
    own = base;
  } else if (own.is_object()) {
    for (const auto& [key, value] : members_of(base)) {
      if (key != "valuesObject" || field(own, key).is_null()) {
        fill_gaps(own[key], value);
      }
    }
  }
}

// A copy of the set whose spec holds only its template, merged with the generator's. Errors in it then name the set's
// own fields.
Document with_template_of(const Document& set, const Cursor& generator) {
  Json merged = generator["template"].json();
  fill_gaps(merged, field(set.value, "spec", "template"));
  Document narrowed{.value = {{"kind", field(set.value, "kind")}, {"metadata", field(set.value, "metadata")}},
                    .source = set.source};
  ensure_field(narrowed.value, "spec", "template") = std::move(merged);
  return narrowed;
}

Json fill_template(const Cursor& form, const Json& parameters, const Templating& templating) {
  // With no parameters at all, the controller takes the template as it is.
  const auto fill = [&](const Cursor& part) {
    return parameters.empty() ? part.json() : templating.fill(part, parameters);
  };
  Json app = {{"apiVersion", "argoproj.io/v1alpha1"}, {"kind", "Application"}, {"spec", fill(form["spec"])}};
  for (const char* key : {"name", "labels", "annotations", "finalizers"}) {
    const Cursor part = form["metadata"][key];
    if (!part.json().empty()) {
      app["metadata"][key] = fill(part);
    }
  }
  return app;
}

void require_application_shape(const Json& app, const Cursor& origin) {
  for (const ShapeProblem& problem : check_shape(app, application_type())) {
    if (problem.kind == ShapeProblem::Kind::wrong_value) {
      origin.fail(concat("gives a bad Application: ", problem.path.describe(), ' ', problem.message));
    }
  }
}

// The controller has no schema for what is in valuesObject, and gives up where it would need one.
void require_mergeable_values(const Json& app, const Json& patch, const Cursor& origin) {
  const FieldPath values{"spec", "source", "helm", "valuesObject"};
  for (const auto& [key, value] : members_of(values.in(patch))) {
    if (value.is_structured() && field(values.in(app), key).type() == value.type()) {
      origin.fail(concat("Argo CD cannot merge into ", (values / key).describe(),
                         "; set it in the template or in the patch, not in both"));
    }
  }
}

Json apply_template_patch(Json app, const Cursor& text, const Json& parameters, const Templating& templating) {
  const std::string name = concat(text.place(), ": templatePatch for ", quote(text_at(app, "metadata", "name")));
  const Json patch = read_value(templating.fill_text(text, parameters), name);
  if (patch.is_null()) {
    return app;
  }
  if (!patch.is_object()) {
    text.fail(concat("must give a map, not ", type_phrase(patch)));
  }
  require_mergeable_values(app, patch, text);
  const Json project = field(app, "spec", "project");
  try {
    app = strategic_merge(std::move(app), patch, application_type());
  } catch (const PatchError& error) {
    text.fail(concat("cannot be applied: ", error.what()));
  }
  require_application_shape(app, text);
  ensure_field(app, "spec", "project") = project;
  return app;
}

Json make_application(const Cursor& spec, const Cursor& form, const Json& parameters, const Context& context) {
  Json app = fill_template(form, parameters, context.templating);
  require_application_shape(app, form);
  if (!parameters.empty() && !spec["syncPolicy"]["preserveResourcesOnDeletion"].flag() &&
      items_at(app, "metadata", "finalizers").empty()) {
    ensure_field(app, "metadata", "finalizers") = Json::array({"resources-finalizer.argocd.argoproj.io"});
  }
  if (spec["templatePatch"].present()) {
    app = apply_template_patch(std::move(app), spec["templatePatch"], parameters, context.templating);
  }
  if (text_at(app, "metadata", "name").empty()) {
    form.fail("gives an Application with no name");
  }
  if (text_at(app, "spec", "project").empty()) {
    ensure_field(app, "spec", "project") = "default";
  }
  app["metadata"].erase("namespace");
  if (!context.set_namespace.empty()) {
    app["metadata"]["namespace"] = context.set_namespace;
  }
  return context.templating.counted(std::move(app), form);
}

void require_distinct_names(const Documents& apps, const Cursor& spec) {
  std::set<std::string> names;
  for (const Document& app : apps) {
    const std::string& name = text_at(app.value, "metadata", "name");
    if (!names.insert(name).second) {
      spec["template"].fail(concat("gives two Applications the name ", quote(name)));
    }
  }
}

}  // namespace

Documents expand(const Document& set, const Sources& sources, const std::vector<const Json*>& secrets) {
  const Cursor spec = Cursor(set)["spec"];
  if (!spec["generators"].present()) {
    spec.fail("must have generators");
  }
  Context context{.templating = Templating(spec),
                  .sources = &sources,
                  .secrets = &secrets,
                  .set_namespace = text_at(set.value, "metadata", "namespace")};
  Documents apps;
  for (const Cursor& entry : spec["generators"].items()) {
    for (const std::string& kind : generator_kinds(entry)) {
      const Document narrowed = with_template_of(set, entry[kind]);
      const Cursor form = Cursor(narrowed)["spec"]["template"];
      for (const Json& parameters : generate(entry, kind, context)) {
        apps.push_back({.value = make_application(spec, form, parameters, context), .source = set.source});
      }
    }
  }
  require_distinct_names(apps, spec);
  return apps;
}

}  // namespace rendergate::applicationset
