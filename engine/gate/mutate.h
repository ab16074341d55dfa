#pragma once

#include "engine/gate/subject.h"

namespace rendergate {

// Mutates the subject and its Pod, then probes the result for rules that misbehave.
void mutate(Subject& subject, const Run& run);

}  // namespace rendergate
