#include "engine/sync/order/schedule.h"
#include "engine/sync/review.h"

namespace rendergate::sync {
namespace {

constexpr std::string_view kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";
constexpr std::size_t kMostAnnotationBytes = std::size_t{256} * 1024;

// The length of the object's JSON as Go writes it, which has \u003c for "<", and so for ">" and "&".
std::size_t go_json_size(const Json& object) {
  constexpr std::size_t kAddedByEscape = 5;
  const std::string text = to_json_text(object);
  const auto escaped = std::ranges::count_if(text, [](char c) { return c == '<' || c == '>' || c == '&'; });
  return text.size() + kAddedByEscape * static_cast<std::size_t>(escaped);
}

// The object as Argo CD hands it to kubectl: with its namespace, and with the annotation that tracks it.
Json as_handed_to_kubectl(const Review& review, Json object) {
  const std::string own_namespace =
      namespace_of(object).empty() ? review.destination_namespace() : namespace_of(object);
  const std::string tracking = concat(name_of(review.declaration.value), ':', group_kind_of(object).group, '/',
                                      kind_of(object), ':', own_namespace, '/', name_of(object));
  if (review.scope_of(object) != Scope::cluster) {
    ensure_field(object, "metadata", "namespace") = own_namespace;
  }
  Json& annotations = ensure_field(object, "metadata", "annotations");
  annotations.erase(kLastApplied);
  if (!is_crd(object)) {
    ensure_field(annotations, "argocd.argoproj.io/tracking-id") = tracking;
  }
  return object;
}

}  // namespace

// A namespaced object gets a namespace from itself or from its app. Neither controller falls back to "default".
void check_object_namespace(Review& review, const Document& object) {
  review.rule = "namespace";
  if (!namespace_of(object.value).empty() || !review.destination_namespace().empty()) {
    return;
  }
  const Scope scope = review.scope_of(object.value);
  if (scope == Scope::cluster || (scope == Scope::unknown && !is_namespaced_gitops_kind(group_kind_of(object.value)))) {
    return;
  }
  // Argo CD's and Flux's own kinds are only warned of, as elsewhere, unless their CRDs are known.
  const Status status = scope == Scope::namespaced ? Status::fail : Status::warn;
  if (review.options.applier == Applier::flux) {
    review.add(object, status, {"metadata", "namespace"}, "is not set, and Flux gives an object no namespace",
               kind_of(review.declaration.value) == "Kustomization"
                   ? "set it, or set targetNamespace on the Kustomization"
                   : "set it in the template");
  } else {
    review.add(object, status, {"metadata", "namespace"},
               "is not set, and the Application's destination has no namespace",
               "set it, or set spec.destination.namespace on the Application");
  }
}

// An apply needs a name. Argo CD makes one up for a hook, and creates an object under Replace=true.
void check_generated_name(Review& review, const Document& object) {
  review.rule = "generateName";
  if (!name_of(object.value).empty() || name_or_prefix_of(object.value).empty()) {
    return;
  }
  const FieldPath path{"metadata", "generateName"};
  if (review.options.applier == Applier::flux) {
    review.add(object, Status::fail, path, "Flux cannot apply an object that has no name", "set metadata.name");
  } else if (!is_hook(object.value) && apply_of(object.value, review.options).mode != Apply::Mode::replace) {
    review.add(object, Status::fail, path, "Argo CD generates a name only for a hook",
               "set metadata.name, or add the annotation argocd.argoproj.io/hook: Sync");
  }
}

// Client-side apply keeps a copy of the whole object in an annotation, and annotations have a limit.
void check_last_applied_size(Review& review, const Document& object) {
  // Far more than Argo CD adds to an object. The annotations count twice at most: as such, and in the copy.
  constexpr std::size_t kSurelySmall = kMostAnnotationBytes / 3;
  review.rule = "client-side-apply";
  if (apply_of(object.value, review.options).mode != Apply::Mode::client_side ||
      go_json_size(object.value) < kSurelySmall) {
    return;
  }
  const Json handed = as_handed_to_kubectl(review, object.value);
  // The copy ends in a newline.
  std::size_t size = kLastApplied.size() + go_json_size(handed) + 1;
  for (const auto& [key, value] : members_of(annotations_of(handed))) {
    size += key.size() + text_of(value).size();
  }
  if (size <= kMostAnnotationBytes) {
    return;
  }
  const bool opts_out =
      has_substring(text_at(annotations_of(handed), "argocd.argoproj.io/sync-options"), "ServerSideApply=false");
  review.add(
      object, Status::fail, {},
      concat("is too large for client-side apply, which copies it into an annotation: the annotations would take ",
             size, " bytes, and the limit is ", kMostAnnotationBytes),
      opts_out ? "change its sync option ServerSideApply=false to ServerSideApply=true"
               : "add ServerSideApply=true to the Application's syncOptions, or to the object's annotation "
                 "argocd.argoproj.io/sync-options");
}

}  // namespace rendergate::sync
