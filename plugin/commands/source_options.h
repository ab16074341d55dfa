#pragma once

#include "plugin/cli/options.h"
#include "plugin/sources/sources.h"

namespace rendergate {

// --source and --offline.
Options source_options();

// The checkout is the one that holds `path`. Throws UsageError.
SourceOptions source_options_from(const Arguments& arguments, const fs::path& path);

}  // namespace rendergate
