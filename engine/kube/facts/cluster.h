#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/kube/api/kinds.h"
#include "engine/kube/facts/fact.h"
#include "engine/kube/object/version.h"

namespace rendergate {

// What is known of a cluster, in layers: the objects that the operator gave, above them those of other apps, and on top
// those of the render. Objects come back as the API server would serve them, defaulted and with their namespace.
// Reading is safe from several threads.
class Cluster {
 public:
  // Chooses among the objects of a layer by the order in which they were added, from 0.
  using Filter = std::function<bool(std::size_t number)>;

  explicit Cluster(KubeVersion version = {}, bool complete = false) : version_(version), complete_(complete) {}

  // A layer above `below`, which must outlive it.
  static Cluster above(const Cluster& below);

  // A read-only layer above `below` that shows some objects of the layer `all`. So a repository is indexed once, and an
  // app's cost does not grow with the number of the others. Namespaces of one name add up.
  static Cluster view(const Cluster& below, const Cluster& all, Filter is_there);

  // A complete cluster that serves objects as they were added, like the one that Kyverno's CLI pretends to have.
  static Cluster verbatim();

  // The lowest layer: what the operator gave.
  const Cluster& given() const { return below_ != nullptr ? below_->given() : *this; }

  KubeVersion version() const { return version_; }

  // Whether what is not known does not exist.
  bool complete() const { return complete_; }

  // Replaces the object of the same name. A Namespace merges with the one below as `kubectl apply` would.
  // `default_namespace` is for a namespaced object that names none.
  void add(Json object, std::string_view default_namespace = "default");

  // The same without a copy. The object must outlive the cluster, and be added again whenever it changes.
  void add_borrowed(const Json& object, std::string_view default_namespace);

  // For the lowest layer. One that names no namespace is in `default`.
  void add_stored(std::shared_ptr<const StoredObject> object);

  // Null if it is not known. The namespace of a cluster-scoped object is empty.
  const Json* find(GroupKind kind, std::string_view namespace_name, std::string_view name) const;
  const Json* find_namespace(std::string_view name) const { return find({"", "Namespace"}, "", name); }

  // The newest object of that name in this layer alone, without defaults. Null if there is none.
  const Json* find_as_written(GroupKind kind, std::string_view namespace_name, std::string_view name) const;

  // For what configures a rule: the lowest layer wins, so that a render cannot loosen the rules.
  const Json* find_given_first(GroupKind kind, std::string_view namespace_name, std::string_view name) const;

  // Sorted by namespace and name. An empty `namespace_name` lists every namespace.
  std::vector<const Json*> list(GroupKind kind, std::string_view namespace_name = "") const;

  // For a kind without namespaces, and cheaper than list(): the objects have no defaults, and CRDs may lack their
  // schemas.
  std::vector<const Json*> list_as_written(GroupKind kind) const;

  // What `make` computes from the objects of one kind. It is made once for as long as those stay the same, and for all
  // the layers that show the same ones. `key` must tell it from all else that is derived from the kind.
  template <typename T>
  std::shared_ptr<const T> derived(GroupKind kind, std::string_view key, const std::function<T()>& make) const {
    return std::static_pointer_cast<const T>(
        derived_untyped(kind, key, [&] { return std::make_shared<const T>(make()); }));
  }

  // From the built-in kinds and the known CRDs. Any other kind is taken as namespaced, with a regular plural.
  KindInfo kind_info(GroupKind kind) const;

  // The kind that the API serves under this plural: a known one, or that of a CRD or an object here. Else empty.
  std::string kind_with_plural(std::string_view group, std::string_view plural) const;

  // Whether any layer may hold an object of the kind. Cheaper than list().
  bool has_any(GroupKind kind) const {
    return facts_of(kind) != nullptr || (below_ != nullptr && below_->has_any(kind));
  }

  // Whether the operator gave any object of the kind.
  bool was_given_any(GroupKind kind) const { return given().facts_of(kind) != nullptr; }

  // The namespace that the object lands in, which is empty for a cluster-scoped one.
  std::string namespace_for(const Json& object, std::string_view default_namespace) const;

 private:
  struct Version {
    std::size_t number;
    std::unique_ptr<const Fact> fact;
  };
  // All that was added under one name, oldest first.
  using Versions = std::vector<Version>;
  using NamespacedName = std::pair<std::string, std::string>;
  using NameView = std::pair<std::string_view, std::string_view>;

  // Lets a search go without copies of the names.
  struct ByName {
    using is_transparent = void;
    bool operator()(const NameView& left, const NameView& right) const {
      return is_same_text(left.first, right.first) ? left.second < right.second : left.first < right.first;
    }
  };
  using FactsByName = std::map<NamespacedName, Versions, ByName>;

  struct Index {
    std::size_t count = 0;

    // By kind, and then by group.
    TextMap<TextMap<FactsByName>> facts;

    // By "Kind.group".
    std::map<std::string, std::vector<std::pair<std::size_t, KindInfo>>, std::less<>> custom_kinds;
  };

  struct MergedNamespaces {
    std::mutex mutex;
    std::map<std::string, std::optional<Fact>> by_name;
  };

  struct Derived {
    std::mutex mutex;
    std::shared_ptr<const void> value;

    // How many objects this layer and those below had when it was made.
    std::size_t object_count = 0;
  };

  struct DerivedByKey {
    std::mutex mutex;
    std::map<std::string, Derived> entries;
  };

  void store(std::shared_ptr<const Json> object, std::string_view default_namespace);
  void note_definition(GroupKind kind, const Json& object);
  std::string placed_in(GroupKind kind, std::string_view written, std::string_view default_namespace) const;
  std::shared_ptr<const void> derived_untyped(GroupKind kind, std::string_view key,
                                              const std::function<std::shared_ptr<const void>()>& make) const;
  const Fact* newest_shown(const Versions& versions) const;
  bool shows(std::size_t number) const { return !filter_ || filter_(number); }
  const FactsByName* facts_of(GroupKind kind) const;
  const Versions* versions_of(GroupKind kind, std::string_view namespace_name, std::string_view name) const;
  const Json* shown(GroupKind kind, std::string_view name, const Versions& versions) const;
  const Json* merged_namespace(const std::string& name, const Versions& versions) const;
  const Json* find_here(GroupKind kind, std::string_view namespace_name, std::string_view name) const;
  const KindInfo* defined_here(GroupKind kind) const;
  const KindInfo* custom_kind(GroupKind kind) const;

  KubeVersion version_;
  bool complete_;
  bool verbatim_ = false;
  const Cluster* below_ = nullptr;
  std::shared_ptr<Index> index_ = std::make_shared<Index>();
  std::unique_ptr<DerivedByKey> derived_ = std::make_unique<DerivedByKey>();

  // Set only in a view.
  Filter filter_;
  std::unique_ptr<MergedNamespaces> merged_;
};

}  // namespace rendergate
