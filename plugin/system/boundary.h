#pragma once

#include <set>
#include <string>

#include "plugin/system/files.h"

namespace rendergate {

// The repository that an app may not read outside of. The default one allows everything.
class Boundary {
 public:
  Boundary() = default;
  explicit Boundary(const fs::path& root) : root_(fs::canonical(root)) {}

  bool confines() const { return !root_.empty(); }
  const fs::path& root() const { return root_; }

  // Throws Error, calling the path `name`, if it leads outside once symbolic links are followed.
  void require_inside(const fs::path& path, const std::string& name) const;

  // The same for everything in a folder, for programs that follow links on their own.
  void require_tree_inside(const fs::path& folder, const std::string& name) const;

 private:
  void require_links_inside(const fs::path& folder, const std::string& name, std::set<fs::path>& seen) const;

  fs::path root_;
};

}  // namespace rendergate
