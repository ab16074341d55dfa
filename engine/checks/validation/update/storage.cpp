#include "engine/checks/validation/pod/pod.h"
#include "engine/checks/validation/update/update.h"
#include "engine/kube/api/computed_defaults.h"
#include "engine/kube/facts/claims.h"

namespace rendergate::validation::rules {
namespace {

constexpr std::string_view kMoveData = "make a new claim under another name, and copy or restore the data into it";

void check_growth(const Changed& size, const Update& update) {
  const auto wanted = size.now.quantity();
  const auto had = Quantity::from_json(size.before);
  if (!wanted || !had) {
    return;
  }
  // A request that the volume has not yet grown to may be taken back in part.
  const auto capacity = Quantity::from_json(field(update.object.before, "status", "capacity", "storage"));
  if (*wanted < *had && !(size.now.is_from(32) && capacity && *wanted > *capacity)) {
    size.now.refuse(
        concat("is immutable except to grow, but it goes from ", had->to_string(), " to ", wanted->to_string()),
        std::string(kMoveData));
  }
  if (*wanted <= *had) {
    return;
  }
  const Json& old_spec = field(update.object.before, "spec");
  const std::string name = storage_class_of(old_spec, update.cluster);
  const Json* storage_class = update.cluster.find({"storage.k8s.io", "StorageClass"}, "", name);
  const std::string change = concat(", but it goes from ", had->to_string(), " to ", wanted->to_string());
  if (storage_class != nullptr && !is_true(field(*storage_class, "allowVolumeExpansion"))) {
    size.now.refuse(concat("is immutable, since StorageClass ", name, " does not allow volume expansion", change),
                    concat("set allowVolumeExpansion in the class, or ", kMoveData));
  } else if (name.empty() && old_spec.contains("storageClassName")) {
    size.now.refuse("is immutable in a claim that has no StorageClass" + change, std::string(kMoveData));
  }
}

}  // namespace

void prepare_claim_update(Json& now, Json& before) {
  // The API server copies each of the two sources to the other, so one that a manifest drops comes back from its copy.
  Json& new_spec = ensure_field(now, "spec");
  const Json& old_spec = field(before, "spec");
  if (!new_spec.contains("dataSource") && !new_spec.contains("dataSourceRef") &&
      old_spec.contains("dataSource") != old_spec.contains("dataSourceRef")) {
    new_spec["dataSource"] = field(old_spec, old_spec.contains("dataSource") ? "dataSource" : "dataSourceRef");
  }
  for (Json* side : {&now, &before}) {
    Json& spec = ensure_field(*side, "spec");
    if (!text_at(spec, "dataSourceRef", "namespace").empty()) {
      spec.erase("dataSourceRef");
    }
    set_default(spec, "dataSource", field(spec, "dataSourceRef"));
    set_default(spec, "dataSourceRef", field(spec, "dataSource"));
  }
}

void check_claim_update(const Update& update) {
  const Changed spec = update.object["spec"];
  for (const std::string_view key : {"accessModes", "selector", "volumeMode", "dataSource"}) {
    spec[key].is_immutable(kMoveData);
  }
  if (spec.now["dataSource"].json() == spec["dataSource"].before) {
    spec["dataSourceRef"].is_immutable(kMoveData);
  }
  spec["resources"]["limits"].is_immutable(kMoveData);
  spec["resources"]["requests"].for_each_member([](const Changed& request) {
    if (request.key != "storage") {
      request.is_immutable(kMoveData);
    }
  });
  // The cluster fills these in if they are absent, and either may be set once.
  for (const std::string_view key : {"storageClassName", "volumeName"}) {
    if (!spec[key].before.is_null()) {
      spec[key].is_immutable(kMoveData);
    }
  }
  check_growth(spec["resources"]["requests"]["storage"], update);
}

void prepare_volume_update(Json& now, Json& before) {
  if (Json* csi = find_writable_field(ensure_field(now, "spec"), "csi");
      csi != nullptr && field(before, "spec", "csi", "controllerExpandSecretRef").is_null()) {
    csi->erase("controllerExpandSecretRef");
  }
}

void check_volume_update(const Update& update) {
  constexpr std::string_view kHint = "add a PersistentVolume under another name, and move the claim to it";
  const Changed spec = update.object["spec"];
  spec.for_each_member([&](const Changed& member) {
    if (is_storage_source(member.key) || member.key == "local") {
      member.is_immutable(kHint);
    }
  });
  spec["volumeMode"].is_immutable(kHint);
  if (!spec["nodeAffinity"].before.is_null()) {
    spec["nodeAffinity"].is_immutable(kHint);
  }
  if (const Changed attributes = spec["volumeAttributesClassName"]; !attributes.now && attributes.now.is_from(34)) {
    attributes.is_immutable("name another class instead");
  }
}

}  // namespace rendergate::validation::rules
