#pragma once

#include <string>
#include <string_view>

#include "engine/document/document.h"

namespace rendergate {

// A kind of any version. It owns no text, so what it points into must outlive it.
struct GroupKind {
  std::string_view group;
  std::string_view kind;

  bool operator==(const GroupKind& other) const { return is_same_text(kind, other.kind) && group == other.group; }
  auto operator<=>(const GroupKind&) const = default;
};

// "apps" and "v1" of "apps/v1". The core group is empty.
std::string_view group_of(std::string_view api_version);
std::string_view version_of(std::string_view api_version);

// The result points into the object, which must outlive it.
GroupKind group_kind_of(const Json& object);

inline const std::string& kind_of(const Json& object) { return text_at(object, "kind"); }
inline const std::string& name_of(const Json& object) { return text_at(object, "metadata", "name"); }
inline const std::string& namespace_of(const Json& object) { return text_at(object, "metadata", "namespace"); }
inline const Json& labels_of(const Json& object) { return field(object, "metadata", "labels"); }
inline const Json& annotations_of(const Json& object) { return field(object, "metadata", "annotations"); }
const std::string& name_or_prefix_of(const Json& object);

inline bool is_crd(const Json& object) { return kind_of(object) == "CustomResourceDefinition"; }

// The identity of an object, with the namespace that it lands in.
struct ResourceId {
  std::string api_version;
  std::string kind;
  std::string namespace_name;
  std::string name;

  static ResourceId of(const Json& object, std::string_view namespace_name);

  // Equal for one object that is written under several versions of its API.
  ResourceId without_version() const { return {std::string(group_of(api_version)), kind, namespace_name, name}; }

  // As reports name it: "Deployment shop/web".
  std::string to_string() const;
  auto operator<=>(const ResourceId&) const = default;
};

// Replaces each document that has a top-level `items` list with those items, recursively, as Argo CD does.
Documents unwrap_lists(Documents documents);

// Throws Error unless the document is a map with an apiVersion and a kind.
void require_object(const Document& document);

}  // namespace rendergate
