#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugin/system/boundary.h"

namespace rendergate {

bool reports_missing_dependency(std::string_view helm_errors);

// The folders that a chart's file:// dependencies name.
std::vector<fs::path> local_dependencies(const fs::path& chart, const std::string& name);

// Whether each dependency that would be fetched has a URL and one version, in the lock file if there is one.
bool dependencies_are_pinned(const fs::path& chart, const std::string& name);

// Throws Unevaluated if a dependency would have to be fetched.
void require_local_dependencies(const fs::path& chart, const std::string& name);

// Copies a chart into `scratch`, runs helm dependency build there, and gives the copy's folder.
fs::path copy_with_dependencies(const fs::path& chart, const std::string& name, const fs::path& scratch,
                                const Boundary& boundary);

}  // namespace rendergate
