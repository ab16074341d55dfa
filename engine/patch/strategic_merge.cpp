#include "engine/patch/strategic_merge.h"

#include "engine/patch/json_patch.h"
#include "engine/patch/list_index.h"

namespace rendergate {
namespace {

const std::string& directive_of(const Json& patch) {
  const std::string& directive = text_at(patch, "$patch");
  if (!one_of(directive, {"", "merge", "replace", "delete"})) {
    throw PatchError(concat("$patch: ", directive, " is not one of merge, replace, delete"));
  }
  return directive;
}

bool is_list_directive(const Json& element) { return element.size() == 1 && !directive_of(element).empty(); }

// Leaves `value` null if the patch removes it.
void merge_value(Json& value, const Json& patch, const Type& type, std::string_view name);

void merge_map(Json& map, const Json& patch, const Type& type) {
  if (directive_of(patch) == "delete") {
    map = nullptr;
    return;
  }
  if (directive_of(patch) == "replace" || map.is_null()) {
    map = Json::object();
  }
  for (const auto& [key, member] : members_of(patch)) {
    if (key != "$patch") {
      merge_value(map[key], member, type.member(key), key);
      if (map[key].is_null()) {
        map.erase(key);
      }
    }
  }
}

void merge_list(Json& list, const Json& patch, const Type& type) {
  Json::array_t old = std::move(ensure_list(list));
  Json::array_t changes;
  for (const Json& element : items_of(patch)) {
    if (!is_list_directive(element)) {
      changes.push_back(element);
    } else if (directive_of(element) == "delete") {
      list = nullptr;
      return;
    } else if (directive_of(element) == "replace") {
      old.clear();
    }
  }
  ListIndex old_index(old, type);
  const ListIndex change_index(changes, type);
  Json::array_t merged;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    // Kyverno would empty the whole list.
    if (!type.merge_keys.empty() && field(changes[i], type.merge_keys.front()).is_null()) {
      throw PatchError("a list element in the patch lacks its merge key, " + type.merge_keys.front());
    }
    if (change_index.find(changes[i]) != i) {
      continue;
    }
    const auto at = old_index.take(changes[i]);
    Json element = at ? std::move(old[*at]) : Json();
    merge_value(element, changes[i], type.item(), "an element");
    if (!element.is_null()) {
      merged.push_back(std::move(element));
    }
  }
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (!old_index.is_taken(i)) {
      merged.push_back(std::move(old[i]));
    }
  }
  list = std::move(merged);
}

void merge_value(Json& value, const Json& patch, const Type& type, std::string_view name) {
  if (!value.is_null() && !patch.is_null() && (value.is_structured() || patch.is_structured()) &&
      value.type() != patch.type()) {
    throw PatchError(concat(name, " is ", type_phrase(value), ", but the patch has ", type_phrase(patch)));
  }
  if (patch.is_object()) {
    merge_map(value, patch, type);
  } else if (patch.is_array() && type.merges) {
    merge_list(value, patch, type);
  } else {
    value = patch;
  }
}

}  // namespace

Json strategic_merge(Json document, const Json& patch, const Type& type) {
  merge_value(document, patch, type, "the object");
  return document;
}

}  // namespace rendergate
