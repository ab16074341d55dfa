#include "plugin/commands/flux_serve/flux_objects.h"

#include "plugin/commands/flux_serve/cluster_reader.h"
#include "plugin/commands/flux_serve/storage.h"
#include "plugin/gitops/flux/gated_artifact.h"
#include "plugin/gitops/flux/references.h"

namespace rendergate::flux::serve {
namespace {

// Flux's controllers write the rest all the time.
Json deciding_part_of(Json object) {
  Json kept{{"apiVersion", field(object, "apiVersion")}, {"kind", kind_of(object)}};
  for (const char* key : {"name", "namespace", "uid"}) {
    ensure_field(kept, "metadata", key) = field(object, "metadata", key);
  }
  if (is_gated_artifact(object)) {
    ensure_field(kept, "metadata", "generation") = field(object, "metadata", "generation");
    ensure_field(kept, "metadata", "labels", kGatedLabel) = "true";
    ensure_field(kept, "metadata", "annotations", kBuildAnnotation) = text_at(annotations_of(object), kBuildAnnotation);
    ensure_field(kept, "metadata", "annotations", "reconcile.fluxcd.io/requestedAt") =
        text_at(annotations_of(object), "reconcile.fluxcd.io/requestedAt");
  }
  if (is_gated_artifact(object) || text_at(object, "spec", "sourceRef", "kind") == "ExternalArtifact") {
    kept["spec"] = std::move(object["spec"]);
  }
  if (const Json& artifact = field(object, "status", "artifact"); artifact.is_object()) {
    ensure_field(kept, "status", "artifact") = artifact;
  }
  return kept;
}

SourceName source_named_by(const Json& owner) {
  const Json& reference = field(owner, "spec", "sourceRef");
  const std::string& home = text_at(reference, "namespace");
  return {kind_of(reference), home.empty() ? namespace_of(owner) : home, text_at(reference, "name")};
}

}  // namespace

FluxObjects::FluxObjects(const std::shared_ptr<const kubeapi::Client>& client, bool refuses_cross_namespace_references,
                         const std::function<void()>& on_change)
    : refuses_cross_namespace_references_(refuses_cross_namespace_references) {
  const kubeapi::Mirror::Hooks hooks{deciding_part_of, on_change};
  for (const char* kind : {"ExternalArtifact", "GitRepository", "OCIRepository", "Bucket"}) {
    mirrors_.emplace_back(client, kubeapi::path_of(kSourceVersion, regular_plural(kind)), hooks);
  }
  mirrors_.emplace_back(client, kubeapi::path_of("kustomize.toolkit.fluxcd.io/v1", "kustomizations"), hooks);
}

std::map<std::string, GatedArtifact> FluxObjects::gated_artifacts() {
  std::map<std::string, Json> by_title;
  for (kubeapi::Mirror& mirror : mirrors_) {
    for (Json& object : mirror.objects()) {
      const std::string title = title_of(object);
      by_title[title] = std::move(object);
    }
  }
  const auto may_refer = [&](const Json& owner, const SourceName& source) {
    return !refuses_cross_namespace_references_ || source.namespace_name == namespace_of(owner);
  };
  std::map<std::string, GatedArtifact> gated;
  for (const auto& [title, object] : by_title) {
    if (is_gated_artifact(object)) {
      GatedArtifact& entry = gated[key_of(object)];
      entry.published = field(object, "status", "artifact");
      entry.request.artifact = object;
      entry.request.artifact.erase("status");
      const SourceName name = source_named_by(object);
      if (const auto source = by_title.find(name.title()); source != by_title.end() && may_refer(object, name)) {
        entry.request.source = source->second;
      }
    }
  }
  for (const auto& [title, object] : by_title) {
    const SourceName name = source_named_by(object);
    const auto entry = gated.find(concat(name.namespace_name, '/', name.name));
    if (kind_of(object) == "Kustomization" && entry != gated.end() && may_refer(object, name)) {
      entry->second.request.consumers.push_back(object);
    }
  }
  return gated;
}

}  // namespace rendergate::flux::serve
