#include "plugin/gitops/flux/overlay.h"

#include "engine/base/error.h"
#include "engine/document/yaml_writer.h"
#include "plugin/gitops/flux/steps.h"
#include "plugin/render/bookkeeping.h"
#include "plugin/render/kustomize.h"

namespace rendergate::flux {
namespace {

constexpr std::string_view kPositionAnnotation = "rendergate/position";

// The API server drops the fields that it does not know, where kustomize would refuse them.
Json known_texts(const Cursor& object, std::initializer_list<std::string_view> keys) {
  Json kept = Json::object();
  for (const std::string_view key : keys) {
    if (const std::string text = object[key].text(); !text.empty()) {
      ensure_field(kept, key) = text;
    }
  }
  return kept;
}

Json patch_entry(const std::string& patch, const Cursor& target) {
  Json entry{{"patch", patch}};
  if (target.present()) {
    entry["target"] =
        known_texts(target, {"group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"});
  }
  return entry;
}

void set_image(Json::array_t& images, const Cursor& image, const Behaviour& behaviour) {
  const std::string name = image["name"].required_text();
  Json entry = known_texts(image, {"name", "newName", "newTag", "digest"});
  const auto same = std::ranges::find_if(images, [&](const Json& other) { return text_at(other, "name") == name; });
  if (same == images.end()) {
    images.push_back(std::move(entry));
    return;
  }
  if (!behaviour.merges_images) {
    *same = Json::object();
  } else if (entry.contains("newTag") || entry.contains("digest")) {
    same->erase("newTag");
    same->erase("digest");
  }
  set_fields(*same, entry);
}

}  // namespace

void add_patches_and_images(Json& kustomization, const Cursor& spec, const Behaviour& behaviour) {
  for (const Cursor& patch : spec["patches"].items()) {
    ensure_list(kustomization["patches"]).push_back(patch_entry(patch["patch"].required_text(), patch["target"]));
  }
  // Only Flux's beta APIs have patchesStrategicMerge and patchesJson6902.
  for (const Cursor& patch : spec["patchesStrategicMerge"].items()) {
    ensure_list(kustomization["patchesStrategicMerge"]).emplace_back(to_yaml(patch.json()));
  }
  for (const Cursor& patch : spec["patchesJson6902"].items()) {
    ensure_list(kustomization["patchesJson6902"])
        .push_back(patch_entry(to_json_text(patch["patch"].json()), patch["target"]));
  }
  for (const Cursor& image : spec["images"].items()) {
    set_image(ensure_list(kustomization["images"]), image, behaviour);
  }
}

Documents post_render(Documents documents, const Cursor& post_renderer) {
  if (documents.empty() || !post_renderer["kustomize"].present()) {
    return documents;
  }
  Json kustomization{{"resources", Json::array({"chart.yaml"})}, {"sortOptions", {{"order", "fifo"}}}};
  add_patches_and_images(kustomization, post_renderer["kustomize"]);
  std::map<std::string, Source> sources;
  for (Document& document : documents) {
    const std::string position = concat("at-", sources.size());
    ensure_field(document.value, "metadata", "annotations", kPositionAnnotation) = position;
    sources[position] = document.source;
  }
  const TemporaryFolder scratch;
  write_file(scratch.path() / "chart.yaml", to_yaml_stream(documents));
  write_file(scratch.path() / "kustomization.yaml", to_yaml(kustomization));
  Documents patched;
  try {
    patched = render_kustomization(scratch.path(), "of the chart's objects", {}, Boundary());
  } catch (const Error& error) {
    post_renderer.fail("cannot be applied: " + replace_all(error.what(), scratch.path().string(), "."));
  }
  for (Document& document : patched) {
    // A patch that replaces all annotations takes the position with it.
    const auto source = sources.find(take_annotation(document.value, kPositionAnnotation));
    document.source = source == sources.end() ? Source{} : source->second;
  }
  return patched;
}

void add_common_metadata(Documents& documents, const Document& owner) {
  const Cursor common = Cursor(owner)["spec"]["commonMetadata"];
  const StringMap annotations = common["annotations"].text_map();
  StringMap labels = common["labels"].text_map();
  const std::string group =
      concat(kind_of(owner.value) == "ResourceSet" ? "resourceset." : "", group_kind_of(owner.value).group);
  labels[concat(group, "/name")] = name_of(owner.value);
  labels[concat(group, "/namespace")] = namespace_of(owner.value);
  for (Document& document : documents) {
    for (const auto& [key, value] : labels) {
      ensure_field(document.value, "metadata", "labels", key) = value;
    }
    for (const auto& [key, value] : annotations) {
      ensure_field(document.value, "metadata", "annotations", key) = value;
    }
  }
}

}  // namespace rendergate::flux
