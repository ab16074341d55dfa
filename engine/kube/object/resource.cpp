#include "engine/kube/object/resource.h"

#include "engine/document/cursor.h"

namespace rendergate {
namespace {

void unwrap_into(Document document, Documents& out) {
  Json* items = find_writable_field(document.value, "items");
  const std::string& kind = kind_of(document.value);
  const bool empty_list = items != nullptr && items->is_null() && kind.ends_with("List");
  if (items == nullptr || (!items->is_array() && !empty_list)) {
    out.push_back(std::move(document));
    return;
  }
  for (std::size_t i = 0; i < items->size(); ++i) {
    Document item{std::move((*items)[i]), document.source.inside(FieldPath{"items"} / i)};
    // The items of a typed list, such as a PodList, may leave their type out.
    if (item.value.is_object() && kind.ends_with("List") && kind != "List" && kind_of(item.value).empty() &&
        text_at(item.value, "apiVersion").empty()) {
      item.value["kind"] = kind.substr(0, kind.size() - std::string_view("List").size());
      item.value["apiVersion"] = field(document.value, "apiVersion");
    }
    unwrap_into(std::move(item), out);
  }
}

}  // namespace

std::string_view group_of(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? "" : api_version.substr(0, slash);
}

std::string_view version_of(std::string_view api_version) { return api_version.substr(api_version.find('/') + 1); }

GroupKind group_kind_of(const Json& object) { return {group_of(text_at(object, "apiVersion")), kind_of(object)}; }

const std::string& name_or_prefix_of(const Json& object) {
  const std::string& name = name_of(object);
  return name.empty() ? text_at(object, "metadata", "generateName") : name;
}

ResourceId ResourceId::of(const Json& object, std::string_view namespace_name) {
  return {text_at(object, "apiVersion"), kind_of(object), std::string(namespace_name), name_or_prefix_of(object)};
}

std::string ResourceId::to_string() const {
  return concat(kind, ' ', namespace_name, namespace_name.empty() ? "" : "/", name);
}

Documents unwrap_lists(Documents documents) {
  Documents out;
  out.reserve(documents.size());
  for (Document& document : documents) {
    unwrap_into(std::move(document), out);
  }
  return out;
}

void require_object(const Document& document) {
  if (!kind_of(document.value).empty() && !text_at(document.value, "apiVersion").empty()) {
    return;
  }
  const Cursor root(document);
  if (!document.value.is_object()) {
    root.fail(concat("a manifest must be a map with an apiVersion and a kind, but this is ", type_phrase(root.json())));
  }
  root["kind"].required_text();
  root["apiVersion"].required_text();
}

}  // namespace rendergate
