#pragma once

#include "engine/document/schema.h"

namespace rendergate {

// The merge of server-side apply, as an admission policy's ApplyConfiguration does it. A list with a merge key keeps
// its order and gains new elements. Throws PatchError for one without, since the patch would replace it whole.
Json apply_configuration(Json document, const Json& configuration, const Type& type);

}  // namespace rendergate
