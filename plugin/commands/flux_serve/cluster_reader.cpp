#include "plugin/commands/flux_serve/cluster_reader.h"

#include "engine/base/hash.h"
#include "engine/base/unevaluated.h"
#include "engine/kube/api/kinds.h"
#include "plugin/gitops/flux/references.h"
#include "plugin/gitops/flux/source_copy.h"
#include "plugin/sources/chart_folder.h"

namespace rendergate::flux::serve {
namespace {

std::string fetch_verified(const Json& source) {
  constexpr std::string_view kAlgorithm = "sha256:";
  const std::string& digest = text_at(source, "status", "artifact", "digest");
  if (!digest.starts_with(kAlgorithm)) {
    throw Error(concat("the artifact of ", title_of(source), " has the digest ", quote(digest),
                       ", and only sha256 is supported"));
  }
  http::Response response = http::send({.url = text_at(source, "status", "artifact", "url")});
  if (!response.is_success()) {
    throw Error(concat("cannot download the artifact of ", title_of(source), ": status ", response.status));
  }
  if (concat(kAlgorithm, sha256_hex(response.body)) != digest) {
    throw Error(concat("the download of ", title_of(source), " does not have its digest ", digest));
  }
  return std::move(response.body);
}

// Whether the live source's artifact is the one for this spec. Just after a change it is still the earlier one.
bool serves_spec_of(const Json& live, const Json& source) {
  // An ExternalArtifact has none.
  const Json& observed = field(live, "status", "observedGeneration");
  const auto is_same = [&](const char* key) { return field(source, "spec", key) == field(live, "spec", key); };
  return field(live, "status", "artifact").is_object() &&
         (observed.is_null() || observed == field(live, "metadata", "generation")) &&
         std::ranges::all_of(std::array{"url", "ref", "include", "ignore", "bucketName", "prefix", "chart", "version",
                                        "sourceRef", "valuesFiles"},
                             is_same);
}

}  // namespace

std::string fingerprint_of(const std::optional<Json>& object) {
  if (!object) {
    return "";
  }
  return sha256_hex(to_json_text(
      Json::array({field(*object, "data"), field(*object, "spec"), field(*object, "status", "artifact", "digest")})));
}

const Json* ClusterReader::find(GroupKind kind, const std::string& namespace_name, const std::string& name) {
  const std::string title = concat(kind.kind, ' ', namespace_name, '/', name);
  if (!may_read(namespace_name)) {
    throw Unevaluated(concat(title, " is not in the build, and is not read from another namespace"),
                      "add it to the build, or move the HelmRelease to " + only_namespace_);
  }
  const std::string path =
      kubeapi::path_of(kind.group.empty() ? "v1" : kSourceVersion, regular_plural(kind.kind), namespace_name, name);
  if (!objects_.contains(path)) {
    try {
      client_ = client_ ? client_ : connect_();
      objects_[path] = client_->find(path);
    } catch (const Error& failure) {
      throw Unevaluated(concat("cannot read ", title, ": ", failure.what()), "the gate needs the right to get it");
    }
  }
  const std::optional<Json>& object = objects_.at(path);
  return object ? &*object : nullptr;
}

std::optional<fs::path> ClusterReader::files_of(const Json& source) {
  const Json* live =
      may_read(namespace_of(source)) ? find(group_kind_of(source), namespace_of(source), name_of(source)) : nullptr;
  if (live == nullptr || !serves_spec_of(*live, source)) {
    return std::nullopt;
  }
  return download(*live);
}

fs::path ClusterReader::download(const Json& source) {
  const std::string& digest = text_at(source, "status", "artifact", "digest");
  const fs::path folder = downloads_[digest].path();
  if (!fs::exists(folder / "files")) {
    const fs::path archive = folder / "artifact.tar.gz";
    write_file(archive, fetch_verified(source));
    unpack_archive(archive, folder / "draft");
    fs::rename(folder / "draft", folder / "files");
  }
  return folder / "files";
}

StringMap ClusterReader::looked_up() const {
  StringMap fingerprints;
  for (const auto& [path, object] : objects_) {
    fingerprints[path] = fingerprint_of(object);
  }
  return fingerprints;
}

std::string ClusterReader::without_scratch_paths(std::string text) const {
  for (const auto& [digest, folder] : downloads_) {
    for (const std::string& root : {(folder.path() / "files").string(), shown_path(folder.path() / "files")}) {
      text = replace_all(replace_all(text, root + '/', ""), root, ".");
    }
  }
  return text;
}

}  // namespace rendergate::flux::serve
