#pragma once

#include <string>

#include "engine/document/json.h"

namespace rendergate {

bool tolerates(const Json& toleration, const Json& taint);

// Whether any of a pod's tolerations does.
bool is_tolerated(const Json& taint, const Json& tolerations);

// PreferNoSchedule keeps no pod off.
inline bool repels_pods(const Json& taint) { return text_at(taint, "effect") != "PreferNoSchedule"; }

// "key=value:NoSchedule".
std::string describe_taint(const Json& taint);

}  // namespace rendergate
