#include "plugin/commands/flux_push/post_renderer.h"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "engine/document/yaml_writer.h"
#include "engine/kube/object/resource.h"
#include "engine/patch/diff.h"

namespace rendergate::flux {
namespace {

using Pointer = nlohmann::json::json_pointer;

Json patch_operation(std::string_view verb, const Pointer& path) { return {{"op", verb}, {"path", path.to_string()}}; }

Json patch_operation(std::string_view verb, const Pointer& path, const Json& value) {
  Json operation = patch_operation(verb, path);
  operation["value"] = value;
  return operation;
}

void diff_values(const Json& from, const Json& to, const Pointer& path, Json::array_t& operations);

void diff_maps(const Json& from, const Json& to, const Pointer& path, Json::array_t& operations) {
  for (const auto& [key, value] : members_of(from)) {
    if (!to.contains(key)) {
      operations.push_back(patch_operation("remove", path / key));
    }
  }
  for (const auto& [key, value] : members_of(to)) {
    if (const Json* before = find_field(from, key)) {
      diff_values(*before, value, path / key, operations);
    } else {
      operations.push_back(patch_operation("add", path / key, value));
    }
  }
}

Json element_identity(const Json& element) {
  const Json* name = find_field(element, "name");
  return name != nullptr ? Json{{"name", *name}} : element;
}

// Elements that stay are not written again, since they may hold values that came from a Secret.
void diff_lists(const Json::array_t& from, const Json::array_t& to, const Pointer& path, Json::array_t& operations) {
  std::multiset<Json> wanted;
  for (const Json& element : to) {
    wanted.insert(element_identity(element));
  }
  std::size_t next = 0;
  for (std::size_t at = 0; at < to.size(); ++at) {
    for (; next < from.size() && !wanted.contains(element_identity(from[next])); ++next) {
      operations.push_back(patch_operation("remove", path / at));
    }
    if (next < from.size() && element_identity(from[next]) == element_identity(to[at])) {
      if (from[next] != to[at]) {
        // If a later chart moves the element, the release fails rather than patching its neighbour.
        operations.push_back(patch_operation("test", path / at / "name", field(to[at], "name")));
        diff_values(from[next], to[at], path / at, operations);
      }
      ++next;
    } else {
      operations.push_back(patch_operation("add", path / at, to[at]));
    }
    wanted.erase(wanted.find(element_identity(to[at])));
  }
  for (; next < from.size(); ++next) {
    operations.push_back(patch_operation("remove", path / to.size()));
  }
}

void diff_values(const Json& from, const Json& to, const Pointer& path, Json::array_t& operations) {
  if (from.is_object() && to.is_object()) {
    diff_maps(from, to, path, operations);
  } else if (from.is_array() && to.is_array()) {
    diff_lists(items_of(from), items_of(to), path, operations);
  } else if (from != to) {
    operations.push_back(patch_operation("replace", path, to));
  }
}

// Flux adds its own labels and annotations after the post-renderers, so these maps may not exist yet when a patch runs.
// A merge patch makes them, where a JSON patch would fail. Takes them out of both objects.
Json take_metadata_changes(Json& from, Json& to) {
  Json changes = Json::object();
  for (const char* map : {"annotations", "labels"}) {
    for (const auto& [key, value] : members_at(from, "metadata", map)) {
      if (!field(to, "metadata", map).contains(key)) {
        changes[map][key] = nullptr;
      }
    }
    for (const auto& [key, value] : members_at(to, "metadata", map)) {
      if (field(from, "metadata", map, key) != value) {
        changes[map][key] = value;
      }
    }
    from["metadata"].erase(map);
    to["metadata"].erase(map);
  }
  return changes;
}

// Kustomize reads each part as a regular expression.
Json patch_target(const Json& object) {
  const auto literal = [](std::string_view text) { return replace_all(text, ".", "\\."); };
  Json target{{"kind", kind_of(object)}, {"name", literal(name_of(object))}};
  if (const std::string_view group = group_kind_of(object).group; !group.empty()) {
    target["group"] = literal(group);
  }
  if (!namespace_of(object).empty()) {
    target["namespace"] = namespace_of(object);
  }
  return target;
}

using ObjectsById = std::map<ResourceId, const Json*>;

ResourceId written_id(const Json& object) { return ResourceId::of(object, namespace_of(object)); }

ObjectsById index_objects(const Documents& documents) {
  ObjectsById index;
  for (const Document& document : documents) {
    index[written_id(document.value)] = &document.value;
  }
  return index;
}

}  // namespace

Json::array_t post_renderer_patches(const Json& rendered, const Json& mutated) {
  Json from = rendered;
  Json to = mutated;
  Json::array_t patches;
  const auto add = [&](const Json& patch) {
    patches.push_back({{"target", patch_target(rendered)}, {"patch", to_yaml(patch)}});
  };
  if (Json metadata = take_metadata_changes(from, to); !metadata.empty()) {
    metadata["name"] = name_of(rendered);
    add({{"apiVersion", text_at(rendered, "apiVersion")}, {"kind", kind_of(rendered)}, {"metadata", metadata}});
  }
  Json::array_t operations;
  diff_values(from, to, Pointer(), operations);
  if (!operations.empty()) {
    add(operations);
  }
  return patches;
}

const Document* first_unmet(const Documents& expected, const Documents& patched, const Documents& first,
                            const Documents& second) {
  const ObjectsById results = index_objects(patched);
  const ObjectsById repeats = index_objects(second);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Json& wanted = expected[i].value;
    const Json& original = first.at(i).value;
    const auto result = results.find(written_id(wanted));
    const auto repeat = repeats.find(written_id(original));
    if (repeat == repeats.end() && wanted == original) {
      continue;  // Its name is random, and it needs no patch.
    }
    if (result == results.end() || repeat == repeats.end() ||
        !std::ranges::includes(differing_paths(original, *repeat->second), differing_paths(wanted, *result->second))) {
      return &expected[i];
    }
  }
  return nullptr;
}

}  // namespace rendergate::flux
