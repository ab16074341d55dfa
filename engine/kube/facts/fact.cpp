#include "engine/kube/facts/fact.h"

#include "engine/document/json_parser.h"
#include "engine/kube/api/defaults.h"
#include "engine/kube/facts/served_apis.h"

namespace rendergate {
namespace {

// Whether an earlier apply, client-side or by a GitOps controller on the server, set this label or annotation.
bool was_applied(const Json& live, const Json& last_applied, std::string_view section, const std::string& key) {
  return find_field(field(last_applied, "metadata", section), key) != nullptr ||
         std::ranges::any_of(items_at(live, "metadata", "managedFields"), [&](const Json& entry) {
           return text_at(entry, "operation") == "Apply" &&
                  one_of(text_at(entry, "manager"), {"argocd-controller", "kustomize-controller"}) &&
                  find_field(field(entry, "fieldsV1", "f:metadata", concat("f:", section)), "f:" + key) != nullptr;
         });
}

// A Namespace as `kubectl apply` leaves it: what it does not mention stays, unless an earlier apply owned that.
Json apply_over(const Json& live, Json applied) {
  constexpr std::string_view kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";
  const Json last_applied = parse_json(text_at(annotations_of(live), kLastApplied)).value_or(Json());
  for (const std::string_view section : {"labels", "annotations"}) {
    Json& entries = ensure_field(applied, "metadata", section);
    for (const auto& [key, value] : members_at(live, "metadata", section)) {
      if (find_field(entries, key) == nullptr && !was_applied(live, last_applied, section, key)) {
        ensure_field(entries, key) = value;
      } else if (field(entries, key).is_null()) {
        entries.erase(key);
      }
    }
  }
  return applied;
}

Json outline_of_crd(const Json& crd) {
  Json outline;
  Json& spec = ensure_field(outline, "spec");
  for (const std::string_view key : {"group", "names", "scope"}) {
    ensure_field(spec, key) = field(crd, "spec", key);
  }
  for (const Json& version : items_at(crd, "spec", "versions")) {
    spec["versions"].push_back({{"name", field(version, "name")}, {"served", is_served_version(version)}});
  }
  return outline;
}

}  // namespace

StoredObject StoredObject::holding(Json object) {
  StoredObject stored{.id = ResourceId::of(object, namespace_of(object)),
                      .outline = is_crd(object) ? outline_of_crd(object) : Json()};
  stored.read = [whole = std::make_shared<const Json>(std::move(object))] { return whole; };
  return stored;
}

const Json& Fact::written() const {
  const std::scoped_lock lock(mutex_);
  if (!object_) {
    object_ = stored_->read();
  }
  return *object_;
}

const Json& Fact::served() const {
  const std::scoped_lock lock(mutex_);
  if (served_.is_null()) {
    const std::shared_ptr<const Json> object = object_ ? object_ : stored_->read();
    served_ = live_ != nullptr ? as_served(apply_over(*live_, *object), "") : as_served(*object, namespace_name_);
  }
  return served_;
}

}  // namespace rendergate
