#pragma once

#include "plugin/flux/flux.h"

// The steps of build_kustomization(), in their order.
namespace rendergate::flux {

// What kustomize makes of `spec.path` under `root`. `source_ignore` is the source's `spec.ignore`.
Render build_unsubstituted(const Document& kustomization, const fs::path& root, std::string_view source_ignore = "");

// Applies `postBuild` and adds its warnings. The documents keep their number and order.
void substitute_variables(Render& render, const Document& kustomization, const Environment& environment);

// Whether the object is labelled or annotated to be left alone by `postBuild`.
bool disables_substitution(const Json& object);

// Sets the `commonMetadata` of a Kustomization or a HelmRelease on each object, and the labels that name it as owner.
void add_common_metadata(Documents& documents, const Document& owner);

}  // namespace rendergate::flux
