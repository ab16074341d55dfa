#include "plugin/filter/bookkeeping.h"

#include "engine/kube/resource.h"

namespace rendergate::filter {

Json take_annotations(Json& object, bool (*chosen)(std::string_view key)) {
  Json taken;
  for (const auto& [key, value] : members_of(annotations_of(object))) {
    if (chosen(key)) {
      taken[key] = value;
    }
  }
  for (const auto& [key, value] : members_of(taken)) {
    erase_field(ensure_field(object, "metadata", "annotations"), key);
  }
  if (!taken.is_null() && annotations_of(object).empty()) {
    erase_field(ensure_field(object, "metadata"), "annotations");
  }
  return taken;
}

void restore_annotations(Json& object, const Json& taken) {
  for (const auto& [key, value] : members_of(taken)) {
    ensure_field(object, "metadata", "annotations", key) = value;
  }
}

}  // namespace rendergate::filter
