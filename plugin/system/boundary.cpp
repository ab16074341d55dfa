#include "plugin/system/boundary.h"

#include "engine/base/error.h"

namespace rendergate {

void Boundary::require_inside(const fs::path& path, const std::string& name) const {
  if (!confines()) {
    return;
  }
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), failure);
  if (failure) {
    throw Error(name + ": cannot follow it: " + failure.message());
  }
  if (std::mismatch(root_.begin(), root_.end(), real.begin(), real.end()).first != root_.end()) {
    throw Error(name + " leads outside the repository");
  }
}

void Boundary::require_tree_inside(const fs::path& folder, const std::string& name) const {
  if (confines()) {
    require_inside(folder, name);
    std::set<fs::path> seen;
    require_links_inside(folder, name, seen);
  }
}

void Boundary::require_links_inside(const fs::path& folder, const std::string& name, std::set<fs::path>& seen) const {
  if (!fs::is_directory(folder) || !seen.insert(fs::canonical(folder)).second) {
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string entry_name = path_name(name, entry.path().filename());
    if (entry.is_symlink()) {
      require_inside(entry.path(), "the symbolic link " + entry_name);
    }
    require_links_inside(entry.path(), entry_name, seen);
  }
}

}  // namespace rendergate
