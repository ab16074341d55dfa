#include "plugin/system/mounts.h"

#include <algorithm>

#include "engine/base/error.h"

namespace rendergate {

bool MountVersions::note(const fs::path& path) {
  std::error_code ignored;
  can_read_again_ = can_read_again_ && !fs::is_other(path, ignored);
  bool found = false;
  // A link may lead into a mount from elsewhere.
  for (fs::path folder : {fs::absolute(path, ignored), fs::canonical(path, ignored)}) {
    for (; folder.has_relative_path(); folder = folder.parent_path()) {
      found = resolve(folder) != folder || found;
    }
  }
  return found;
}

fs::path MountVersions::resolve(const fs::path& folder) {
  const fs::path link = folder / "..data";
  std::error_code not_a_link;
  const fs::path target = fs::read_symlink(link, not_a_link);
  return not_a_link ? folder : folder / targets_.try_emplace(link, target).first->second;
}

bool MountVersions::any_swapped() const {
  return std::ranges::any_of(targets_, [](const auto& mount) {
    std::error_code ignored;
    return fs::read_symlink(mount.first, ignored) != mount.second;
  });
}

void read_from_steady_mounts(const std::string& what, const std::function<void(MountVersions&)>& read) {
  constexpr int kAttempts = 5;
  for (int attempt = 1;; ++attempt) {
    MountVersions mounts;
    try {
      read(mounts);
      if (!mounts.any_swapped()) {
        return;
      }
    } catch (const std::runtime_error&) {
      if (!mounts.any_swapped()) {
        throw;
      }
    }
    if (attempt == kAttempts || !mounts.can_read_again()) {
      throw Error(what + ": a ConfigMap mount changed while it was read; run again");
    }
  }
}

}  // namespace rendergate
