#include "engine/policies/kyverno/action.h"
#include "engine/policies/kyverno/kind_selector.h"
#include "engine/policies/kyverno/loop.h"
#include "engine/policies/kyverno/selection.h"

namespace rendergate::kyverno {
namespace {

using Effects = std::vector<SideEffect>;

void place_object(Json& object, const Scope& scope, const std::string& namespace_name, const std::string& name) {
  if (name.empty()) {
    throw jmespath::EvaluationError("the generated object has no name");
  }
  Json& metadata = ensure_field(object, "metadata");
  ensure_field(metadata, "name") = name;
  metadata.erase("namespace");
  if (!namespace_name.empty() && scope.request().cluster->kind_info(group_kind_of(object)).namespaced) {
    metadata["namespace"] = namespace_name;
  }
}

void add_clone(const Json& source, const Scope& scope, const Json& spec, const std::string& name, Effects& effects) {
  Json clone = source;
  clone.erase("status");
  for (const std::string_view key :
       {"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "ownerReferences", "selfLink"}) {
    clone["metadata"].erase(key);
  }
  place_object(clone, scope, text_at(spec, "namespace"), name);
  effects.push_back({SideEffect::Kind::cloned, std::move(clone)});
}

void clone_one(const Json& spec, const Scope& scope, Effects& effects) {
  const ResourceId source{api_version_for(text_at(spec, "apiVersion"), kind_of(spec)), kind_of(spec),
                          text_at(spec, "clone", "namespace"), text_at(spec, "clone", "name")};
  const auto found = select_objects(scope, source.api_version, source.kind, source.namespace_name, source.name, Json());
  if (!found.empty()) {
    add_clone(*found.front(), scope, spec, text_at(spec, "name"), effects);
  } else if (scope.request().quirks.absence_is_certain) {
    throw jmespath::EvaluationError(concat("the source ", source.to_string(), " does not exist"));
  } else if (source.kind == "Secret") {
    // Facts never hold Secrets. That one will be there is all that the gate needs to know.
    add_clone({{"apiVersion", "v1"}, {"kind", "Secret"}}, scope, spec, text_at(spec, "name"), effects);
  } else {
    throw Unevaluated(concat("the source ", source.to_string(), " is in neither the cluster facts nor the render"),
                      "add it to the cluster facts");
  }
}

void clone_list(const Json& spec, const Scope& scope, Effects& effects) {
  const Json& list = field(spec, "cloneList");
  for (const Json& text : items_at(list, "kinds")) {
    const KindSelector kind = KindSelector::parse(text_of(text));
    const std::string api_version = kind.group == "*" ? "" : concat(kind.group, '/', kind.version);
    for (const Json* source :
         select_objects(scope, api_version, kind.kind, text_at(list, "namespace"), "", field(list, "selector"))) {
      if (namespace_of(*source) != text_at(spec, "namespace")) {
        add_clone(*source, scope, spec, name_of(*source), effects);
      }
    }
  }
}

void generate_from(const Json& spec, const Scope& scope, Effects& effects) {
  if (!text_at(spec, "clone", "name").empty()) {
    clone_one(spec, scope, effects);
  } else if (!items_at(spec, "cloneList", "kinds").empty()) {
    clone_list(spec, scope, effects);
  } else {
    Json object = field(spec, "data");
    ensure_field(object, "apiVersion") = api_version_for(text_at(spec, "apiVersion"), kind_of(spec));
    object["kind"] = kind_of(spec);
    place_object(object, scope, text_at(spec, "namespace"), text_at(spec, "name"));
    effects.push_back({SideEffect::Kind::generated, std::move(object)});
  }
}

Template read_generation_spec(const Cursor& block) {
  if (block["cloneList"]["kinds"].items().empty()) {
    block["kind"].required_text();
  }
  Json spec;
  for (const char* key : {"apiVersion", "kind", "name", "namespace", "data", "clone", "cloneList"}) {
    spec[key] = block[key].json();
  }
  return Template(spec);
}

}  // namespace

Action compile_generation(const Cursor& generate) {
  std::vector<std::pair<std::optional<Loop>, Template>> parts;
  for (const Cursor& entry : generate["foreach"].items()) {
    parts.emplace_back(Loop(entry, 0), read_generation_spec(entry));
  }
  if (parts.empty()) {
    parts.emplace_back(std::nullopt, read_generation_spec(generate));
  }
  return [parts](const Scope& scope) {
    RuleVerdict verdict;
    for (const auto& part : parts) {
      const auto make = [&](const Scope& inner) {
        generate_from(part.second.render(inner), inner, verdict.side_effects);
      };
      if (!part.first) {
        make(scope);
        continue;
      }
      const Json::array_t elements = part.first->elements(scope);
      for (std::size_t i = 0; i < elements.size(); ++i) {
        part.first->visit(scope, elements, i, make);
      }
    }
    return verdict.side_effects.empty() ? RuleVerdict::because(Status::skip, "there is nothing to generate") : verdict;
  };
}

}  // namespace rendergate::kyverno
