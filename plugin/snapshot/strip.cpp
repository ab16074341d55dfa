#include "plugin/snapshot/strip.h"

#include "plugin/snapshot/definitions.h"

namespace rendergate::snapshot {
namespace {

// A Namespace keeps the record of who applied which label, since that decides whether the next apply removes it.
void strip_apply_times(Json& metadata) {
  if (Json* entries = find_writable_field(metadata, "managedFields")) {
    std::erase_if(ensure_list(*entries), [](const Json& entry) { return !text_at(entry, "subresource").empty(); });
    for (Json& entry : entries->writable_items()) {
      entry.erase("time");
    }
  }
}

void strip_apply_records(Json& metadata) {
  metadata.erase("managedFields");
  if (Json* annotations = find_writable_field(metadata, "annotations")) {
    annotations->erase("kubectl.kubernetes.io/last-applied-configuration");
    annotations->erase("control-plane.alpha.kubernetes.io/leader");
  }
}

bool is_passing_taint(const Json& taint) {
  return one_of(text_at(taint, "key"),
                {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable", "node.kubernetes.io/memory-pressure",
                 "node.kubernetes.io/disk-pressure", "node.kubernetes.io/pid-pressure",
                 "node.kubernetes.io/network-unavailable", "DeletionCandidateOfClusterAutoscaler"});
}

void strip_taints(Json& spec) {
  Json::array_t taints = items_at(spec, "taints");
  std::erase_if(taints, is_passing_taint);
  spec.erase("taints");
  for (Json& taint : taints) {
    taint.erase("timeAdded");
    spec["taints"].push_back(std::move(taint));
  }
}

// Values and parameters may hold passwords. A release's name and namespace stay, since Helm's wrapper finds its
// Application by them.
void strip_options(Json& source) {
  const Json helm = field(source, "helm");
  for (const std::string_view tool : {"helm", "kustomize", "directory", "plugin"}) {
    source.erase(tool);
  }
  for (const std::string_view key : {"releaseName", "namespace"}) {
    if (const Json* kept = find_field(helm, key)) {
      ensure_field(source, "helm", key) = *kept;
    }
  }
}

void strip_application(Json& application) {
  application.erase("operation");
  // These come and go with Argo CD's work. A request to refresh must not itself be a change of the facts.
  Json& metadata = ensure_field(application, "metadata");
  Json annotations = field(metadata, "annotations");
  for (const std::string_view key :
       {"argocd.argoproj.io/refresh", "argocd.argoproj.io/hydrate", "notified.notifications.argoproj.io"}) {
    annotations.erase(key);
  }
  metadata.erase("annotations");
  if (!annotations.empty()) {
    metadata["annotations"] = std::move(annotations);
  }
  Json& spec = ensure_field(application, "spec");
  if (Json* source = find_writable_field(spec, "source")) {
    strip_options(*source);
  }
  if (Json* sources = find_writable_field(spec, "sources")) {
    std::ranges::for_each(ensure_list(*sources), strip_options);
  }
}

}  // namespace

Json stripped(Json object) {
  const std::string type = concat(text_at(object, "apiVersion"), ' ', text_at(object, "kind"));
  if (type == "apiextensions.k8s.io/v1 CustomResourceDefinition") {
    return essence_of_crd(object);
  }
  Json& metadata = ensure_field(object, "metadata");
  for (const std::string_view key : {"uid", "resourceVersion", "generation", "creationTimestamp", "selfLink"}) {
    metadata.erase(key);
  }
  if (type == "v1 Namespace") {
    strip_apply_times(metadata);
  } else {
    strip_apply_records(metadata);
  }
  const Json status = field(object, "status");
  object.erase("status");
  if (type == "v1 Namespace") {
    ensure_field(object, "status", "phase") = field(status, "phase");
  } else if (type == "v1 Node") {
    strip_taints(ensure_field(object, "spec"));
    if (const Json* allocatable = find_field(status, "allocatable")) {
      ensure_field(object, "status", "allocatable") = *allocatable;
    }
  } else if (type == "argoproj.io/v1alpha1 Application") {
    strip_application(object);
  } else if (type == "v1 PersistentVolume") {
    if (Json* claim = find_writable_field(ensure_field(object, "spec"), "claimRef")) {
      claim->erase("resourceVersion");
    }
  }
  return object;
}

}  // namespace rendergate::snapshot
