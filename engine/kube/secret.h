#pragma once

#include "engine/kube/resource.h"

namespace rendergate {

inline bool is_secret(const Json& object) { return group_kind_of(object) == GroupKind{"", "Secret"}; }

// A copy that is safe to show. A value that differs from the one in `earlier` gets another mask, so a diff shows it.
Json mask_secret(Json object, const Json* earlier = nullptr);

}  // namespace rendergate
