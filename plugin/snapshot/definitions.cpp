#include "plugin/snapshot/definitions.h"

namespace rendergate::snapshot {
namespace {

// It follows the schema's own keywords, since a property or a default may be called "description" too.
void strip_descriptions(Json& schema) {
  for (const std::string_view prose : {"description", "title", "example", "externalDocs"}) {
    schema.erase(prose);
  }
  for (const std::string_view keyword : {"items", "additionalProperties"}) {
    if (Json* inner = find_writable_field(schema, keyword)) {
      strip_descriptions(*inner);
    }
  }
  if (Json* properties = find_writable_field(schema, "properties")) {
    change_each_child(*properties, strip_descriptions);
  }
}

}  // namespace

Json essence_of_crd(const Json& crd) {
  const Json& spec = field(crd, "spec");
  Json kept = only_fields(crd, {"apiVersion", "kind"});
  kept["metadata"] = only_fields(field(crd, "metadata"), {"name"});
  kept["spec"] = only_fields(spec, {"group", "names", "scope", "preserveUnknownFields"});
  kept["spec"]["conversion"] = only_fields(field(spec, "conversion"), {"strategy"});
  kept["status"] = only_fields(field(crd, "status"), {"storedVersions"});
  for (const Json& version : items_at(spec, "versions")) {
    Json entry = only_fields(version, {"name", "served", "storage"});
    if (is_true(field(version, "served"))) {
      set_fields(entry, only_fields(version, {"schema", "subresources"}));
    }
    if (Json* schema = find_writable_field(entry, "schema")) {
      strip_descriptions(ensure_field(*schema, "openAPIV3Schema"));
    }
    kept["spec"]["versions"].push_back(std::move(entry));
  }
  return kept;
}

}  // namespace rendergate::snapshot
