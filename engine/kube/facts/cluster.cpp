#include "engine/kube/facts/cluster.h"

namespace rendergate {
namespace {

constexpr GroupKind kNamespaceKind{"", "Namespace"};
constexpr GroupKind kDefinitionKind{"apiextensions.k8s.io", "CustomResourceDefinition"};

std::string kind_key(GroupKind kind) { return concat(kind.kind, '.', kind.group); }

GroupKind kind_from_key(std::string_view key) { return {key.substr(key.find('.') + 1), key.substr(0, key.find('.'))}; }

template <typename Name>
std::vector<const Json*> objects_in(const std::map<Name, const Json*>& by_name) {
  std::vector<const Json*> objects;
  objects.reserve(by_name.size());
  for (const auto& [name, object] : by_name) {
    objects.push_back(object);
  }
  return objects;
}

}  // namespace

Cluster Cluster::above(const Cluster& below) {
  Cluster layer(below.version_, below.complete_);
  layer.below_ = &below;
  return layer;
}

Cluster Cluster::view(const Cluster& below, const Cluster& all, Filter is_there) {
  Cluster layer = above(below);
  layer.index_ = all.index_;
  layer.filter_ = std::move(is_there);
  layer.merged_ = std::make_unique<MergedNamespaces>();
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
  store({std::shared_ptr<void>(), &object}, default_namespace);
}

void Cluster::note_definition(GroupKind kind, const Json& object) {
  if (kind == kDefinitionKind) {
    const Json& spec = field(object, "spec");
    index_->custom_kinds[kind_key({text_at(spec, "group"), text_at(spec, "names", "kind")})].emplace_back(
        index_->count, KindInfo{text_at(spec, "names", "plural"), text_at(spec, "scope") != "Cluster"});
  }
}

void Cluster::store(std::shared_ptr<const Json> object, std::string_view default_namespace) {
  const GroupKind kind = group_kind_of(*object);
  note_definition(kind, *object);
  const NamespacedName name{namespace_for(*object, default_namespace), name_or_prefix_of(*object)};
  const Json* live = kind == kNamespaceKind && below_ != nullptr ? below_->find_namespace(name.second) : nullptr;
  Versions& versions = index_->facts[kind.kind][kind.group][name];
  versions.push_back({index_->count++, std::make_unique<const Fact>(std::move(object), name.first, live)});
}

void Cluster::add_stored(std::shared_ptr<const StoredObject> object) {
  const GroupKind kind{group_of(object->id.api_version), object->id.kind};
  note_definition(kind, object->outline);
  const NamespacedName name{placed_in(kind, object->id.namespace_name, "default"), object->id.name};
  // A snapshot is sorted, so the end is a good guess.
  FactsByName& facts = index_->facts[kind.kind][kind.group];
  Versions& versions = facts.try_emplace(facts.end(), name)->second;
  versions.push_back({index_->count++, std::make_unique<const Fact>(std::move(object), name.first)});
}

const Cluster::FactsByName* Cluster::facts_of(GroupKind kind) const {
  const TextMap<FactsByName>* by_group = index_->facts.find(kind.kind);
  return by_group == nullptr ? nullptr : by_group->find(kind.group);
}

const Json* Cluster::shown(GroupKind kind, std::string_view name, const Versions& versions) const {
  if (merged_ && kind == kNamespaceKind) {
    return merged_namespace(std::string(name), versions);
  }
  const Fact* fact = newest_shown(versions);
  if (fact == nullptr) {
    return nullptr;
  }
  return verbatim_ ? &fact->written() : &fact->served();
}

const Fact* Cluster::newest_shown(const Versions& versions) const {
  const auto newest =
      std::find_if(versions.rbegin(), versions.rend(), [&](const Version& each) { return shows(each.number); });
  return newest == versions.rend() ? nullptr : newest->fact.get();
}

const Json* Cluster::merged_namespace(const std::string& name, const Versions& versions) const {
  const std::scoped_lock lock(merged_->mutex);
  const auto [known, is_new] = merged_->by_name.try_emplace(name);
  if (is_new) {
    Json merged;
    for (const Version& version : versions) {
      if (shows(version.number)) {
        apply_merge_patch(merged, version.fact->written());
      }
    }
    if (!merged.is_null()) {
      known->second.emplace(std::make_shared<const Json>(std::move(merged)), "", below_->find_namespace(name));
    }
  }
  return known->second ? &known->second->served() : nullptr;
}

const Cluster::Versions* Cluster::versions_of(GroupKind kind, std::string_view namespace_name,
                                              std::string_view name) const {
  const FactsByName* facts = facts_of(kind);
  if (facts == nullptr) {
    return nullptr;
  }
  const auto found = facts->find(NameView(namespace_name, name));
  return found == facts->end() ? nullptr : &found->second;
}

const Json* Cluster::find_here(GroupKind kind, std::string_view namespace_name, std::string_view name) const {
  const Versions* versions = versions_of(kind, namespace_name, name);
  return versions == nullptr ? nullptr : shown(kind, name, *versions);
}

const Json* Cluster::find_as_written(GroupKind kind, std::string_view namespace_name, std::string_view name) const {
  const Versions* versions = versions_of(kind, namespace_name, name);
  return versions == nullptr ? nullptr : &versions->back().fact->written();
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
  std::map<NameView, const Json*> visible;
  for (const Cluster* layer = this; layer != nullptr; layer = layer->below_) {
    const FactsByName* facts = layer->facts_of(kind);
    if (facts == nullptr) {
      continue;
    }
    for (auto entry = facts->lower_bound(NameView(namespace_name, ""));
         entry != facts->end() && (namespace_name.empty() || entry->first.first == namespace_name); ++entry) {
      if (const Json* object = layer->shown(kind, entry->first.second, entry->second)) {
        visible.try_emplace(visible.end(), entry->first, object);
      }
    }
  }
  return objects_in(visible);
}

std::vector<const Json*> Cluster::list_as_written(GroupKind kind) const {
  std::map<std::string_view, const Json*> visible;
  for (const Cluster* layer = this; layer != nullptr; layer = layer->below_) {
    const FactsByName* facts = layer->facts_of(kind);
    if (facts == nullptr) {
      continue;
    }
    for (const auto& [name, versions] : *facts) {
      if (const Fact* fact = layer->newest_shown(versions)) {
        visible.try_emplace(visible.end(), name.second, &fact->outline());
      }
    }
  }
  return objects_in(visible);
}

std::shared_ptr<const void> Cluster::derived_untyped(GroupKind kind, std::string_view key,
                                                     const std::function<std::shared_ptr<const void>()>& make) const {
  if (below_ != nullptr && facts_of(kind) == nullptr) {
    return below_->derived_untyped(kind, key, make);
  }
  std::size_t object_count = 0;
  for (const Cluster* layer = this; layer != nullptr; layer = layer->below_) {
    object_count += layer->index_->count;
  }
  std::unique_lock finding(derived_->mutex);
  Derived& entry = derived_->entries[concat(kind_key(kind), ' ', key)];
  finding.unlock();
  const std::scoped_lock making(entry.mutex);
  if (!entry.value || entry.object_count != object_count) {
    entry.value = make();
    entry.object_count = object_count;
  }
  return entry.value;
}

const KindInfo* Cluster::defined_here(GroupKind kind) const {
  const auto found = index_->custom_kinds.find(kind_key(kind));
  if (found == index_->custom_kinds.end()) {
    return nullptr;
  }
  const auto latest =
      std::find_if(found->second.rbegin(), found->second.rend(), [&](const auto& each) { return shows(each.first); });
  return latest == found->second.rend() ? nullptr : &latest->second;
}

// The lowest layer wins, so that a render's CRD cannot change what a built-in or a given kind is.
const KindInfo* Cluster::custom_kind(GroupKind kind) const {
  if (is_builtin_group(kind.group)) {
    return nullptr;
  }
  const KindInfo* lower = below_ != nullptr ? below_->custom_kind(kind) : nullptr;
  return lower != nullptr ? lower : defined_here(kind);
}

KindInfo Cluster::kind_info(GroupKind kind) const {
  const KindInfo* custom = custom_kind(kind);
  return custom != nullptr ? *custom : KindInfo{regular_plural(kind.kind), !is_known_cluster_scoped(kind)};
}

std::string Cluster::kind_with_plural(std::string_view group, std::string_view plural) const {
  if (const std::string_view known = known_kind_with_plural(group, plural); !known.empty()) {
    return std::string(known);
  }
  const auto has_plural = [&](GroupKind kind) { return kind.group == group && kind_info(kind).plural == plural; };
  for (const Cluster* layer = this; layer != nullptr; layer = layer->below_) {
    for (const auto& [key, definitions] : layer->index_->custom_kinds) {
      if (const GroupKind kind = kind_from_key(key); has_plural(kind) && layer->defined_here(kind) != nullptr) {
        return std::string(kind.kind);
      }
    }
    for (const auto& [kind, by_group] : layer->index_->facts) {
      if (by_group.contains(group) && has_plural({group, kind}) && !list({group, kind}).empty()) {
        return kind;
      }
    }
  }
  return "";
}

std::string Cluster::namespace_for(const Json& object, std::string_view default_namespace) const {
  return placed_in(group_kind_of(object), namespace_of(object), default_namespace);
}

std::string Cluster::placed_in(GroupKind kind, std::string_view written, std::string_view default_namespace) const {
  const KindInfo* custom = custom_kind(kind);
  if (custom != nullptr ? !custom->namespaced : is_known_cluster_scoped(kind)) {
    return "";
  }
  return std::string(written.empty() ? default_namespace : written);
}

}  // namespace rendergate
