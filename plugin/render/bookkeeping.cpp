#include "plugin/render/bookkeeping.h"

#include "engine/kube/object/resource.h"

namespace rendergate {

Json take_annotations(Json& object, const std::function<bool(std::string_view key)>& chosen) {
  Json taken;
  for (const auto& [key, value] : members_of(annotations_of(object))) {
    if (chosen(key)) {
      taken[key] = value;
    }
  }
  for (const auto& [key, value] : members_of(taken)) {
    ensure_field(object, "metadata", "annotations").erase(key);
  }
  if (!taken.is_null() && annotations_of(object).empty()) {
    ensure_field(object, "metadata").erase("annotations");
  }
  return taken;
}

std::string take_annotation(Json& object, std::string_view key) {
  return text_at(take_annotations(object, [&](std::string_view each) { return each == key; }), key);
}

void restore_annotations(Json& object, const Json& taken) {
  for (const auto& [key, value] : members_of(taken)) {
    ensure_field(object, "metadata", "annotations", key) = value;
  }
}

}  // namespace rendergate
