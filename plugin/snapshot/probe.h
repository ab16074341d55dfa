#pragma once

#include "plugin/snapshot/kubectl.h"

namespace rendergate::snapshot {

// The PodSecurityConfiguration that, with the labels of the Namespaces among `objects`, gives the levels that dry runs
// meet. What stays unknown goes to `warnings`. Throws Error if no namespace gives an answer.
Json probe_pod_security(const Kubectl& kubectl, const Json::array_t& objects, Strings& warnings);

}  // namespace rendergate::snapshot
