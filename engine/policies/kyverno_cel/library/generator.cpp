#include "engine/policies/kyverno_cel/library/families.h"

namespace rendergate::kyverno_cel {
namespace {

using cel::Call;
using cel::Value;

// An element may be a whole list, as `resource.List` gives it.
Json::array_t without_list_objects(const Json& elements) {
  Json::array_t objects;
  for (const Json& element : items_of(elements)) {
    if (const Json& items = field(element, "items"); items.is_array()) {
      objects.insert(objects.end(), items_of(items).begin(), items_of(items).end());
    } else {
      objects.push_back(element);
    }
  }
  return objects;
}

Value generate_objects(const Call& call, const std::string& namespace_name, const Value& list) {
  const LibraryHost& host = host_of(call[0]);
  const std::optional<Json> elements = list.to_json();
  if (!elements) {
    return Value::error("generator.Apply: an object has a value with no JSON form");
  }
  call.budget.spend(to_json_text(*elements).size() / 10 + host.looked_up.size());
  Json::array_t objects = without_list_objects(*elements);
  if (!std::ranges::all_of(objects, is_complete_object)) {
    return Value::error("generator.Apply: an object lacks apiVersion, kind or metadata.name");
  }
  std::set<std::string> sources;
  for (const Value& answer : host.looked_up) {
    for (const Json& source : without_list_objects(Json::array({answer.to_json().value_or(Json())}))) {
      sources.insert(to_json_text(source));
    }
  }
  for (Json& object : objects) {
    const bool cloned = sources.contains(to_json_text(object));
    host.effects.generated.push_back(
        {cloned ? SideEffect::Kind::cloned : SideEffect::Kind::generated,
         object_placed_in(std::move(object), namespace_name, *host.activation.request().cluster)});
  }
  return Value::boolean(true);
}

// The form of a namespaced policy, which sees only requests in its own namespace.
Value generate_in_own_namespace(const Call& call) {
  return generate_objects(call, std::string(host_of(call[0]).activation.request().namespace_name), call[1]);
}

}  // namespace

bool is_complete_object(const Json& object) {
  return !text_at(object, "apiVersion").empty() && !kind_of(object).empty() && !name_or_prefix_of(object).empty();
}

Json object_placed_in(Json object, const std::string& namespace_name, const Cluster& cluster) {
  Json& metadata = ensure_field(object, "metadata");
  for (const std::string_view key : {"uid", "resourceVersion", "creationTimestamp", "managedFields", "selfLink"}) {
    metadata.erase(key);
  }
  if (!one_of(text_at(metadata, "namespace"), {"", namespace_name})) {
    metadata.erase("ownerReferences");
  }
  metadata.erase("namespace");
  if (!namespace_name.empty() && cluster.kind_info(group_kind_of(object)).namespaced) {
    ensure_field(metadata, "namespace") = namespace_name;
  }
  return object;
}

cel::Functions generator_functions() {
  return {
      {"<generator.Context>.Apply(string, list)",
       [](const Call& call) { return generate_objects(call, call.text(1), call[2]); }},
      {"<generator.Context>.Apply(list)", generate_in_own_namespace},
  };
}

}  // namespace rendergate::kyverno_cel
