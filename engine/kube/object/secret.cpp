#include "engine/kube/object/secret.h"

#include "engine/patch/diff.h"

namespace rendergate {

Json mask_secret(Json object, const Json* earlier) {
  if (!is_secret(object)) {
    return object;
  }
  const auto mask = [&](const FieldPath& path) {
    if (const Json& value = path.in(object); !value.is_null()) {
      const bool changed = earlier != nullptr && !path.in(*earlier).is_null() && path.in(*earlier) != value;
      path.ensure_in(object) = changed ? "(hidden, changed)" : "(hidden)";
    }
  };
  for (const std::string_view section : {"data", "stringData"}) {
    const Json unmasked = field(object, section);
    if (!unmasked.is_object()) {
      mask({section});
    }
    for (const auto& [key, value] : members_of(unmasked)) {
      mask({section, key});
    }
  }
  mask({"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"});
  return object;
}

std::string diff_objects(const Json& before, const Json& after) {
  return diff_as_yaml(mask_secret(before), mask_secret(after, &before));
}

}  // namespace rendergate
