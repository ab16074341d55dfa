#pragma once

#include <string>

#include "engine/document/document.h"
#include "plugin/config/config.h"

namespace rendergate {

// The repository being rendered, which `repo:` paths are relative to.
struct Repository {
  fs::path root;

  // Why its files may not be used. Empty if they may.
  std::string distrust;
};

// The checkout that holds `path`, else the working directory.
Repository enclosing_repository(const fs::path& path);

// These read files, folders and kustomizations, and throw Error for a path that cannot be read.

// Every path must hold a policy.
Documents load_policies(const Config& config, const Repository& repository);

// The files that an AdmissionConfiguration refers to are put inline.
Documents load_facts(const Config& config, const Repository& repository);

}  // namespace rendergate
