#include "plugin/suite/expected_objects.h"

#include "engine/patch/diff.h"

namespace rendergate::suite {
namespace {

// Null if nothing is left.
Json without_empty_values(const Json& value) {
  if (!value.is_structured()) {
    return value;
  }
  Json kept;
  for (const auto& [key, child] : members_of(value)) {
    if (Json rest = without_empty_values(child); !rest.is_null()) {
      kept[key] = std::move(rest);
    }
  }
  for (const Json& item : items_of(value)) {
    if (Json rest = without_empty_values(item); !rest.is_null()) {
      kept.push_back(std::move(rest));
    }
  }
  return kept;
}

Json comparable_form(Json object) {
  Json labels;
  for (const auto& [key, value] : members_of(labels_of(object))) {
    const bool kyvernos =
        key.starts_with("generate.kyverno.io/") || (key == "app.kubernetes.io/managed-by" && value == "kyverno");
    if (!kyvernos) {
      labels[key] = value;
    }
  }
  ensure_field(object, "metadata", "labels") = std::move(labels);
  return without_empty_values(in_default_namespace(std::move(object)));
}

}  // namespace

Comparison ExpectedObjects::compare(const Json& actual, const Input& file) {
  const auto [entry, is_new] = files_.try_emplace(file.path);
  if (is_new) {
    for (const Json& object : file.objects()) {
      entry->second.try_emplace(ResourceId::of(object, namespace_of(object)), comparable_form(object));
    }
  }
  const Json got = comparable_form(actual);
  const auto wanted = entry->second.find(ResourceId::of(got, namespace_of(got)));
  if (wanted == entry->second.end()) {
    return {.kind = Comparison::Kind::absent};
  }
  return wanted->second == got ? Comparison()
                               : Comparison{Comparison::Kind::different, diff_objects(wanted->second, got)};
}

}  // namespace rendergate::suite
