#pragma once

#include "plugin/snapshot/kubectl.h"

namespace rendergate::snapshot {

struct Snapshot {
  // The record, and then the objects by kind, namespace and name.
  Json::array_t objects;
  Strings warnings;
};

// `more_kinds` are kinds or plurals, each with an optional ".group". A kind that may not be listed is recorded as
// unlisted; any other failure throws Error.
Snapshot take(const Kubectl& kubectl, const Strings& more_kinds);

}  // namespace rendergate::snapshot
