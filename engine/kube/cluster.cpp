#include "engine/kube/cluster.h"

#include <mutex>

#include "engine/document/json_parser.h"
#include "engine/kube/defaults.h"

namespace rendergate {
namespace {

std::string kind_key(GroupKind kind) { return concat(kind.kind, '.', kind.group); }

// Whether an earlier apply, client-side or by a GitOps controller on the server, set this label or annotation.
bool was_applied(const Json& live, const Json& last_applied, std::string_view section, const std::string& key) {
  return find_field(field(last_applied, "metadata", section), key) != nullptr ||
         std::ranges::any_of(items_at(live, "metadata", "managedFields"), [&](const Json& entry) {
           return text_at(entry, "operation") == "Apply" &&
                  one_of(text_at(entry, "manager"), {"argocd-controller", "kustomize-controller"}) &&
                  find_field(field(entry, "fieldsV1", "f:metadata", concat("f:", section)), "f:" + key) != nullptr;
         });
}

Json apply_over(const Json& live, Json applied) {
  constexpr std::string_view kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";
  const Json last_applied = parse_json(text_at(annotations_of(live), kLastApplied)).value_or(Json());
  for (const std::string_view section : {"labels", "annotations"}) {
    Json& entries = ensure_field(applied, "metadata", section);
    for (const auto& [key, value] : members_at(live, "metadata", section)) {
      if (find_field(entries, key) == nullptr && !was_applied(live, last_applied, section, key)) {
        ensure_field(entries, key) = value;
      } else if (field(entries, key).is_null()) {
        erase_field(entries, key);
      }
    }
  }
  return applied;
}

}  // namespace

// Most facts are never looked up, so the served form is made on first use.
class Cluster::Fact {
 public:
  Fact(std::shared_ptr<const Json> object, std::string namespace_name, bool verbatim)
      : object_(std::move(object)), namespace_name_(std::move(namespace_name)), verbatim_(verbatim) {}

  const Json& served() const {
    if (verbatim_) {
      return *object_;
    }
    const std::scoped_lock lock(mutex_);
    if (served_.is_null()) {
      served_ = as_served(*object_, namespace_name_);
    }
    return served_;
  }

 private:
  std::shared_ptr<const Json> object_;
  std::string namespace_name_;
  bool verbatim_;
  mutable std::mutex mutex_;
  mutable Json served_;
};

Cluster Cluster::above(const Cluster& below) {
  Cluster layer(below.version_, below.complete_);
  layer.below_ = &below;
  return layer;
}

Cluster Cluster::verbatim() {
  Cluster cluster({}, true);
  cluster.verbatim_ = true;
  return cluster;
}

void Cluster::add(Json object, std::string_view default_namespace) {
  store(std::make_shared<const Json>(std::move(object)), default_namespace);
}

void Cluster::add_borrowed(const Json& object, std::string_view default_namespace) {
  store(std::shared_ptr<const Json>(std::shared_ptr<void>(), &object), default_namespace);
}

void Cluster::store(std::shared_ptr<const Json> object, std::string_view default_namespace) {
  const GroupKind kind = group_kind_of(*object);
  if (kind == GroupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}) {
    const Json& spec = field(*object, "spec");
    custom_kinds_[kind_key({text_at(spec, "group"), text_at(spec, "names", "kind")})] = {
        text_at(spec, "names", "plural"), text_at(spec, "scope") != "Cluster"};
  }
  NamespacedName name{namespace_for(*object, default_namespace), name_or_prefix_of(*object)};
  FactsByName& facts = facts_[kind_key(kind)];
  if (kind == GroupKind{"", "Namespace"} && below_ != nullptr) {
    if (const Json* live = below_->find_namespace(name.second)) {
      object = std::make_shared<const Json>(apply_over(*live, *object));
    }
  }
  auto fact = std::make_shared<const Fact>(std::move(object), name.first, verbatim_);
  facts.insert_or_assign(std::move(name), std::move(fact));
}

const Cluster::FactsByName* Cluster::facts_of(GroupKind kind) const {
  const auto found = facts_.find(kind_key(kind));
  return found == facts_.end() ? nullptr : &found->second;
}

const Json* Cluster::find_here(GroupKind kind, std::string_view namespace_name, std::string_view name) const {
  const FactsByName* facts = facts_of(kind);
  if (facts == nullptr) {
    return nullptr;
  }
  const auto found = facts->find(NamespacedName(namespace_name, name));
  return found == facts->end() ? nullptr : &found->second->served();
}

const Json* Cluster::find(GroupKind kind, std::string_view namespace_name, std::string_view name) const {
  const Json* here = find_here(kind, namespace_name, name);
  return here != nullptr || below_ == nullptr ? here : below_->find(kind, namespace_name, name);
}

const Json* Cluster::find_given_first(GroupKind kind, std::string_view namespace_name, std::string_view name) const {
  const Json* given = below_ != nullptr ? below_->find_given_first(kind, namespace_name, name) : nullptr;
  return given != nullptr ? given : find_here(kind, namespace_name, name);
}

std::vector<const Json*> Cluster::list(GroupKind kind, std::string_view namespace_name) const {
  std::map<std::pair<std::string_view, std::string_view>, const Fact*> visible;
  for (const Cluster* layer = this; layer != nullptr; layer = layer->below_) {
    const FactsByName* facts = layer->facts_of(kind);
    if (facts == nullptr) {
      continue;
    }
    for (auto entry = facts->lower_bound(NamespacedName(namespace_name, ""));
         entry != facts->end() && (namespace_name.empty() || entry->first.first == namespace_name); ++entry) {
      visible.try_emplace(entry->first, entry->second.get());
    }
  }
  std::vector<const Json*> objects;
  objects.reserve(visible.size());
  for (const auto& [name, fact] : visible) {
    objects.push_back(&fact->served());
  }
  return objects;
}

KindInfo Cluster::kind_info(GroupKind kind) const {
  // A CRD cannot change what a built-in or given kind is.
  const KindInfo* custom = nullptr;
  for (const Cluster* layer = is_builtin_group(kind.group) ? nullptr : this; layer != nullptr; layer = layer->below_) {
    if (const auto found = layer->custom_kinds_.find(kind_key(kind)); found != layer->custom_kinds_.end()) {
      custom = &found->second;
    }
  }
  return custom != nullptr ? *custom : KindInfo{regular_plural(kind.kind), !is_known_cluster_scoped(kind)};
}

std::string Cluster::kind_with_plural(std::string_view group, std::string_view plural) const {
  std::string_view found = known_kind_with_plural(group, plural);
  const auto search = [&](const auto& by_kind_key) {
    for (auto entry = by_kind_key.begin(); found.empty() && entry != by_kind_key.end(); ++entry) {
      const std::string_view key = entry->first;
      const GroupKind kind{key.substr(key.find('.') + 1), key.substr(0, key.find('.'))};
      if (kind.group == group && kind_info(kind).plural == plural) {
        found = kind.kind;
      }
    }
  };
  for (const Cluster* layer = this; layer != nullptr; layer = layer->below_) {
    search(layer->custom_kinds_);
    search(layer->facts_);
  }
  return std::string(found);
}

std::string Cluster::namespace_for(const Json& object, std::string_view default_namespace) const {
  const GroupKind kind = group_kind_of(object);
  if (is_builtin_group(kind.group) ? is_known_cluster_scoped(kind) : !kind_info(kind).namespaced) {
    return "";
  }
  return std::string(namespace_of(object).empty() ? default_namespace : namespace_of(object));
}

}  // namespace rendergate
