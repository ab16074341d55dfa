#include "plugin/render/folder_listing.h"

#include "engine/base/error.h"
#include "plugin/render/helm.h"
#include "plugin/render/kustomize.h"

namespace rendergate {
namespace {

std::vector<fs::path> sorted_children(const fs::path& folder, const std::string& name) {
  std::error_code failure;
  std::vector<fs::path> children(fs::directory_iterator(folder, failure), fs::directory_iterator{});
  if (failure) {
    throw Error(concat(name, ": cannot read it: ", failure.message()));
  }
  std::ranges::sort(children);
  return children;
}

bool leads_to_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

}  // namespace

FolderEntry kustomization_entry(const fs::path& file, const std::string& name) {
  return {FolderEntry::Type::kustomization, file.has_parent_path() ? file.parent_path() : ".",
          fs::path(name).has_parent_path() ? fs::path(name).parent_path().string() : "."};
}

void FolderListing::add_files(const fs::path& folder, const std::string& name) {
  for (const fs::path& child : sorted_children(resolve_mount(folder, name), name)) {
    if (!leads_to_folder(child)) {
      add_file(child, path_name(name, child.filename()));
    }
  }
}

void FolderListing::add_tree(const fs::path& folder, const std::string& name) {
  const fs::path real = resolve_mount(folder, name);
  if (!seen_folders_.insert(fs::canonical(real)).second) {
    return;
  }
  if (is_kustomization(real) || is_chart(real)) {
    entries_.push_back(
        {is_kustomization(real) ? FolderEntry::Type::kustomization : FolderEntry::Type::chart, real, name});
    return;
  }
  for (const fs::path& child : sorted_children(real, name)) {
    if (!leads_to_folder(child)) {
      add_file(child, path_name(name, child.filename()));
    } else if (!child.filename().string().starts_with('.')) {
      add_tree(child, path_name(name, child.filename()));
    }
  }
}

bool FolderListing::mount_was_swapped() const {
  return std::ranges::any_of(mount_targets_, [](const auto& mount) {
    std::error_code ignored;
    return fs::read_symlink(mount.first, ignored) != mount.second;
  });
}

fs::path FolderListing::resolve_mount(const fs::path& folder, const std::string& name) {
  const fs::path link = folder / "..data";
  std::error_code not_a_link;
  const fs::path target = fs::read_symlink(link, not_a_link);
  if (!not_a_link) {
    mount_targets_.emplace_back(link, target);
  }
  fs::path real = not_a_link ? folder : folder / target;
  boundary_.require_inside(real, name);
  return real;
}

void FolderListing::add_file(const fs::path& path, const std::string& name) {
  if (!one_of(path.extension().string(), {".yaml", ".yml", ".json", ".jsonnet"})) {
    return;
  }
  boundary_.require_inside(path, name);
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    throw Error(name + ": neither a regular file nor a link to one");
  }
  entries_.push_back({.path = path, .name = name});
}

}  // namespace rendergate
