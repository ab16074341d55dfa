#pragma once

#include <optional>
#include <string>

#include "plugin/system/files.h"

namespace rendergate {

// The fetched versions of one source. Entries appear whole and never change, so runs share them without locks.
// Throws Error if the cache cannot be written.
class SourceCache {
 public:
  // Neither the URL nor a version is used in a path as it is written.
  SourceCache(const std::string& kind, const std::string& url);

  std::optional<fs::path> find(const std::string& version) const;

  // Moves a folder from a Staging into place. If another run was first, its entry is kept.
  fs::path keep(const fs::path& folder, const std::string& version) const;

 private:
  fs::path entry(const std::string& version) const;

  fs::path folder_;
};

// A private folder on the cache's file system, removed with its owner or when a signal ends the run.
class Staging {
 public:
  Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace rendergate
