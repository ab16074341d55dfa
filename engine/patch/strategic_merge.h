#pragma once

#include "engine/document/schema.h"

namespace rendergate {

// A strategic merge as Kyverno and kustomize do it. Null and `$patch: delete` remove, `$patch: replace` replaces, a
// list without a merge key is replaced, and patched list elements move to the front. Throws PatchError.
Json strategic_merge(Json document, const Json& patch, const Type& type);

}  // namespace rendergate
