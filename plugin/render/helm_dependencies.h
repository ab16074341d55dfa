#pragma once

#include <string>
#include <string_view>

#include "plugin/system/boundary.h"

namespace rendergate {

bool reports_missing_dependency(std::string_view helm_errors);

// Throws Unevaluated if a dependency would have to be fetched.
void require_local_dependencies(const fs::path& chart, const std::string& name);

// Copies a chart into `scratch`, runs helm dependency build there, and gives the copy's folder.
fs::path copy_with_dependencies(const fs::path& chart, const std::string& name, const fs::path& scratch,
                                const Boundary& boundary);

}  // namespace rendergate
