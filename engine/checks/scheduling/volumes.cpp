#include "engine/checks/scheduling/volumes.h"

#include <set>

#include "engine/kube/facts/claims.h"
#include "engine/kube/object/pod_resources.h"

namespace rendergate::scheduling {
namespace {

// A claim as its pod asks for it.
struct WantedClaim {
  std::string name;
  const Json* spec;
  bool is_for_each_pod;

  // For a StatefulSet's template, what the names of its claims start with: "data-db-".
  std::string prefix;

  bool is_called(std::string_view other) const {
    return other == name ||
           (!prefix.empty() && other.starts_with(prefix) && parse_integer(other.substr(prefix.size())));
  }
};

WantedClaim wanted_claim(const admission::Review& review, const Json& volume) {
  if (volume.contains("ephemeral")) {
    return {text_at(volume, "name"), &field(volume, "ephemeral", "volumeClaimTemplate", "spec"), true};
  }
  const std::string& name = text_at(volume, "persistentVolumeClaim", "claimName");
  for (const Json& own : items_at(review.served(), "spec", "volumeClaimTemplates")) {
    if (name_of(own) == text_at(volume, "name")) {
      return {name, &field(own, "spec"), true, concat(name_of(own), '-', name_of(review.manifest), '-')};
    }
  }
  const Json* claim = review.cluster.find({"", "PersistentVolumeClaim"}, review.namespace_name, name);
  return {name, claim != nullptr ? &field(*claim, "spec") : nullptr, false};
}

Quantity capacity_of(const Json* volume) { return read_resources(field(*volume, "spec", "capacity"))["storage"]; }

bool can_serve(const Json& volume, const WantedClaim& wanted, std::string_view namespace_name,
               const std::string& storage_class) {
  const Json& spec = field(volume, "spec");
  const Json& claim = *wanted.spec;
  if (!text_at(claim, "volumeName").empty()) {
    return name_of(volume) == text_at(claim, "volumeName");
  }
  if (const Json& holder = field(spec, "claimRef"); !text_at(holder, "name").empty()) {
    return wanted.is_called(text_at(holder, "name")) && one_of(text_at(holder, "namespace"), {"", namespace_name});
  }
  const auto offers = [&](const Json& mode) { return contains(items_at(spec, "accessModes"), mode); };
  return text_at(spec, "storageClassName") == storage_class &&
         capacity_of(&volume) >= read_resources(field(claim, "resources", "requests"))["storage"] &&
         std::ranges::all_of(items_at(claim, "accessModes"), offers) &&
         field(spec, "volumeMode") == field(claim, "volumeMode") &&
         LabelSelector::from_json(field(claim, "selector")).matches(labels_of(volume));
}

// Where a StorageClass can make volumes, as node selector terms.
Json::array_t allowed_terms_of(const Json& storage_class) {
  Json::array_t terms;
  for (const Json& topology : items_at(storage_class, "allowedTopologies")) {
    Json::array_t& expressions = ensure_list(ensure_field(terms.emplace_back(), "matchExpressions"));
    for (const Json& each : items_at(topology, "matchLabelExpressions")) {
      expressions.push_back({{"key", field(each, "key")}, {"operator", "In"}, {"values", field(each, "values")}});
    }
  }
  return terms;
}

// Whether one of a StatefulSet's claims exists already, with a volume that is not among these.
bool has_volumes_elsewhere(const admission::Review& review, const WantedClaim& wanted,
                           const std::vector<const Json*>& volumes) {
  std::set<std::string_view> names;
  for (const Json* volume : volumes) {
    names.insert(name_of(*volume));
  }
  return std::ranges::any_of(review.cluster.list({"", "PersistentVolumeClaim"}, review.namespace_name),
                             [&](const Json* claim) {
                               const std::string& bound = text_at(*claim, "spec", "volumeName");
                               return wanted.is_called(name_of(*claim)) &&
                                      (bound.empty() ? storage_class_of(field(*claim, "spec"), review.cluster) !=
                                                           storage_class_of(*wanted.spec, review.cluster)
                                                     : !names.contains(bound));
                             });
}

// Null if one of the volumes is reached from every node, or if there are no terms at all.
Json terms_with_volumes(Json::array_t terms, const std::vector<const Json*>& volumes) {
  for (const Json* volume : volumes) {
    if (node_terms_of(*volume).empty()) {
      return {};
    }
    std::ranges::copy(items_of(node_terms_of(*volume)), std::back_inserter(terms));
  }
  return terms.empty() ? Json() : Json(std::move(terms));
}

MountedClaim find_volumes(admission::Review& review, const WantedClaim& wanted, const FieldPath& path) {
  MountedClaim mounted{wanted.name, wanted.is_for_each_pod,
                       contains(items_at(*wanted.spec, "accessModes"), Json("ReadWriteOncePod"))};
  const std::string class_name = storage_class_of(*wanted.spec, review.cluster);
  const Json* storage_class = review.cluster.find({"storage.k8s.io", "StorageClass"}, "", class_name);
  const bool is_bound = !text_at(*wanted.spec, "volumeName").empty();
  const bool is_made =
      !is_bound && storage_class != nullptr && text_at(*storage_class, "provisioner") != "kubernetes.io/no-provisioner";
  Json::array_t allowed = is_made ? allowed_terms_of(*storage_class) : Json::array_t();
  if (is_made && allowed.empty()) {
    return mounted;
  }
  std::vector<const Json*> volumes = review.cluster.list({"", "PersistentVolume"});
  std::erase_if(volumes,
                [&](const Json* volume) { return !can_serve(*volume, wanted, review.namespace_name, class_name); });
  if (!wanted.prefix.empty() && has_volumes_elsewhere(review, wanted, volumes)) {
    return mounted;
  }
  mounted.terms = terms_with_volumes(std::move(allowed), volumes);
  if (is_made) {
    return mounted;
  }
  if (volumes.empty() && !is_bound && storage_class == nullptr && !class_name.empty()) {
    review.miss(admission::In::pod, path, "StorageClass " + class_name);
  } else if (volumes.empty() && review.cluster.complete()) {
    review.miss(admission::In::pod, path,
                concat("a PersistentVolume, or a StorageClass that makes one, for the claim ", wanted.name));
  }
  // A volume that is kept for the claim comes first, and then the smallest.
  std::ranges::stable_sort(volumes, {}, [](const Json* volume) {
    return std::pair(field(*volume, "spec", "claimRef").is_null(), capacity_of(volume));
  });
  mounted.volumes = std::move(volumes);
  return mounted;
}

}  // namespace

bool is_claim(const Json& volume) { return volume.contains("persistentVolumeClaim") || volume.contains("ephemeral"); }

std::vector<MountedClaim> check_claims(admission::Review& review) {
  std::vector<MountedClaim> claims;
  const Json::array_t& volumes = items_at(review.pod_spec(), "volumes");
  for (std::size_t i = 0; i < volumes.size(); ++i) {
    if (!is_claim(volumes[i])) {
      continue;
    }
    const FieldPath path = FieldPath{"spec", "volumes"} / i;
    if (const WantedClaim wanted = wanted_claim(review, volumes[i]); wanted.spec == nullptr) {
      review.miss(admission::In::pod, path, concat("PersistentVolumeClaim ", review.namespace_name, '/', wanted.name));
    } else {
      claims.push_back(find_volumes(review, wanted, path));
    }
  }
  return claims;
}

}  // namespace rendergate::scheduling
