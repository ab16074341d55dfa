#pragma once

#include "engine/document/field_path.h"

namespace rendergate {

inline constexpr std::array<std::string_view, 2> kContainerLists = {"initContainers", "containers"};

// Visits the init containers and then the containers of a pod's spec.
template <typename Visit>
void for_each_container(const Json& spec, Visit visit) {
  for (const std::string_view list : kContainerLists) {
    std::ranges::for_each(items_at(spec, list), std::ref(visit));
  }
}

template <typename Change>
void change_each_container(Json& spec, Change change) {
  for (const std::string_view list : kContainerLists) {
    if (field(spec, list).is_array()) {
      change_each_child(spec[list], std::ref(change));
    }
  }
}

// Where a Pod keeps its required node selector terms.
inline const FieldPath& required_node_terms_path() {
  static const FieldPath kPath{"spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution",
                               "nodeSelectorTerms"};
  return kPath;
}

}  // namespace rendergate
