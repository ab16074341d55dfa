#pragma once

#include "engine/gate/settings.h"
#include "plugin/follow/app.h"

namespace rendergate::follow {

// The policies that the apps deploy, and their PolicyExceptions in `exception_namespace`. One that cannot be read is
// left out and becomes a problem of its app.
Documents collect_policies(Apps& apps, const Settings& settings, const std::string& exception_namespace);

}  // namespace rendergate::follow
