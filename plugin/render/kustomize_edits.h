#pragma once

#include <string>

#include "engine/document/json.h"
#include "plugin/system/files.h"

namespace rendergate {

// Changes to a kustomization file, made in the order of the fields.
struct KustomizeEdits {
  // Each is what follows `kustomize edit`.
  std::vector<Strings> commands;
  Json::array_t patches;
  Strings components;

  bool empty() const { return commands.empty() && patches.empty() && components.empty(); }
};

// The text that the kustomization file would have. The file itself stays as it is.
std::string edited_kustomization(const fs::path& file, const std::string& name, const KustomizeEdits& edits);

}  // namespace rendergate
