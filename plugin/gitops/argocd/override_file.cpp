#include "plugin/gitops/argocd/override_file.h"

#include "engine/base/error.h"
#include "engine/document/yaml_reader.h"
#include "plugin/render/go_keys.h"
#include "plugin/system/boundary.h"

namespace rendergate::argocd {
namespace {

// The field of an ApplicationSource that Go reads a key into. Those that are not listed are in lower case.
std::string field_named(std::string_view key) {
  static const std::vector<std::string_view> kMixedCase = split(
      "annotationSelector allowKindChange allowNameChange apiVersions commonAnnotations commonAnnotationsEnvsubst "
      "commonLabels disableExtensionFilter extVars fileParameters forceCommonAnnotations forceCommonLabels forceString "
      "ignoreMissingComponents ignoreMissingValueFiles kubeVersion labelIncludeTemplates labelSelector "
      "labelWithoutSelector namePrefix nameSuffix passCredentials releaseName repoURL skipCrds skipSchemaValidation "
      "skipTests tagPrefix targetRevision valueFiles valuesObject",
      " ");
  std::string folded = folded_key(key);
  const auto found = std::ranges::find(kMixedCase, folded, ascii_lower);
  return found == kMixedCase.end() ? folded : std::string(*found);
}

// Go reads keys in any case, such as the `forcestring` that Image Updater writes. And it reads them into the
// Application's own options, so a null removes none of those.
Json as_go_reads(const Json& options) {
  if (!options.is_structured()) {
    return options;
  }
  Json read = options.is_array() ? Json::array() : Json::object();
  for (const Json& item : items_of(options)) {
    read.push_back(as_go_reads(item));
  }
  for (const auto& [key, value] : members_of(options)) {
    const std::string name = field_named(key);
    const bool has_users_keys = one_of(name, {"valuesObject", "commonLabels", "commonAnnotations", "map"});
    if (!value.is_null()) {
      read[name] = has_users_keys ? value : as_go_reads(value);
    }
  }
  return read;
}

}  // namespace

void merge_override_file(const std::string& file, LocatedSource& located) {
  const fs::path path = located.folder / file;
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    return;
  }
  const std::string name = path_name(located.name, file);
  Boundary(located.root).require_inside(path, name);
  Json patch = read_value(read_file(path, name), name);
  if (patch.is_null()) {
    return;
  }
  if (!patch.is_object()) {
    throw Error(concat(name, ": must be a map of source options, but is ", type_phrase(patch)));
  }
  patch = as_go_reads(patch);
  for (const std::string_view fixed : {"repoURL", "path", "chart", "targetRevision"}) {
    patch.erase(fixed);
  }
  apply_merge_patch(located.source.value, patch);
  located.source.source = Source{.file = concat(located.source.source.describe(), " with ", name)};
}

}  // namespace rendergate::argocd
