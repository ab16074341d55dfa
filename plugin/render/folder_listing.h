#pragma once

#include <set>
#include <string>
#include <vector>

#include "plugin/system/boundary.h"

namespace rendergate {

struct FolderEntry {
  enum class Type { file, kustomization, chart };

  Type type = Type::file;
  fs::path path;

  // The path as the user knows it.
  std::string name;
};

// The kustomization that a kustomization.yaml stands for.
FolderEntry kustomization_entry(const fs::path& file, const std::string& name);

// The .yaml, .yml, .json and .jsonnet files of folders, in the order of their names.
// A ConfigMap mount is read through its ..data link, which is resolved once.
class FolderListing {
 public:
  explicit FolderListing(Boundary boundary) : boundary_(std::move(boundary)) {}

  // Only the folder's own files.
  void add_files(const fs::path& folder, const std::string& name);

  // Also those of subfolders, except hidden ones. A kustomization or a chart is one entry, and is not looked into.
  void add_tree(const fs::path& folder, const std::string& name);

  const std::vector<FolderEntry>& entries() const { return entries_; }

  // Whether a ..data link has moved since it was resolved.
  bool mount_was_swapped() const;

 private:
  fs::path resolve_mount(const fs::path& folder, const std::string& name);
  void add_file(const fs::path& path, const std::string& name);

  Boundary boundary_;
  std::vector<FolderEntry> entries_;
  std::set<fs::path> seen_folders_;
  std::vector<std::pair<fs::path, fs::path>> mount_targets_;
};

}  // namespace rendergate
