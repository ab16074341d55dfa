#pragma once

#include "engine/document/json.h"

namespace rendergate {

// Brings a document into the processor's cache. In a large render it has left the cache since the last stage, and a
// walk in depth would wait for its parts one at a time. This asks for those of one level together.
void prefetch(const Json& document);

}  // namespace rendergate
