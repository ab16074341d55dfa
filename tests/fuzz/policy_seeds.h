#pragma once

#include "engine/base/text.h"

namespace rendergate::fuzz {

// Every kind of policy and of rule, each of which applies to the workload that the policy target judges.
Strings policy_seeds();

}  // namespace rendergate::fuzz
