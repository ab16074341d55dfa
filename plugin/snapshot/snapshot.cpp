#include "plugin/snapshot/snapshot.h"

#include "engine/base/error.h"
#include "engine/document/yaml_writer.h"
#include "engine/gate/policy_set.h"
#include "engine/kube/facts/served_apis.h"
#include "plugin/loader/snapshot_record.h"
#include "plugin/snapshot/lookups.h"
#include "plugin/snapshot/served_apis.h"
#include "plugin/snapshot/strip.h"

namespace rendergate::snapshot {
namespace {

bool is_always_read(const ServedKind& served) {
  return one_of(served.full_name(),
                {"namespaces", "nodes", "resourcequotas", "limitranges", "serviceaccounts", "persistentvolumeclaims",
                 "persistentvolumes", "priorityclasses.scheduling.k8s.io", "runtimeclasses.node.k8s.io",
                 "storageclasses.storage.k8s.io", "customresourcedefinitions.apiextensions.k8s.io",
                 "appprojects.argoproj.io", "applications.argoproj.io", "globalcontextentries.kyverno.io"}) ||
         is_policy({{"apiVersion", concat(served.group, '/', served.version)}, {"kind", served.kind}});
}

class Reader {
 public:
  explicit Reader(Source& source) : source_(&source), discovery_(source.discover()) {}

  void read_usual_kinds() {
    for (const ServedKind& served : discovery_.kinds) {
      if (is_always_read(served)) {
        read(served, {});
      }
    }
    if (!discovery_.is_complete) {
      leave_out_undiscovered_kinds();
    }
  }

  void read_named_kind(const std::string& name) {
    const std::size_t dot = name.find('.');
    const auto served = std::ranges::find_if(discovery_.kinds, [&](const ServedKind& each) {
      return each.is_called(name.substr(0, dot)) && (dot == std::string::npos || each.group == name.substr(dot + 1));
    });
    if (served == discovery_.kinds.end()) {
      throw Error(concat("--kind: the cluster does not list ", quote(name), "; see kubectl api-resources"));
    }
    if (served->full_name() == "secrets") {
      throw Error("--kind: a snapshot never holds Secrets");
    }
    read(*served, {});
  }

  void read_what_policies_look_up() {
    std::vector<const Json*> readers;
    for (const auto& [key, object] : objects_) {
      if (is_policy(object) || group_kind_of(object) == GroupKind{"kyverno.io", "GlobalContextEntry"}) {
        readers.push_back(&object);
      }
    }
    for (const Json* reader : readers) {
      for (const Lookup& lookup : lookups_of(*reader, readers)) {
        look_up(lookup, name_of(*reader));
      }
    }
  }

  Snapshot finish(const std::string& version) {
    Snapshot snapshot{.looked_up_kinds = looked_up_kinds_};
    snapshot.objects.push_back(make_snapshot_record(version, {unlisted_.begin(), unlisted_.end()}));
    for (auto& [key, object] : objects_) {
      snapshot.objects.push_back(std::move(object));
    }
    if (Json served = read_served_apis(*source_, snapshot.objects); !served.is_null()) {
      ensure_field(snapshot.objects.front(), "spec", "served") = std::move(served);
    }
    snapshot.warnings.assign(warnings_.begin(), warnings_.end());
    return snapshot;
  }

 private:
  using Objects = std::map<std::tuple<std::string, std::string, std::string>, Json>;

  void leave_out(const std::string& kind, std::string_view reason) {
    // Nothing is denied for want of all AppProjects or Applications, so the snapshot is complete without them.
    if (!one_of(kind, {"appprojects.argoproj.io", "applications.argoproj.io"})) {
      unlisted_.insert(kind);
    }
    warnings_.insert(concat(kind, " are not in the snapshot: ", reason));
  }

  // The CRDs show which kinds there should be.
  void leave_out_undiscovered_kinds() {
    for (const auto& [key, object] : objects_) {
      const Json& spec = field(is_crd(object) ? object : null_json(), "spec");
      for (const Json& version : items_at(spec, "versions")) {
        const ServedKind defined{text_at(spec, "names", "plural"), text_at(spec, "group"), text_at(version, "name"),
                                 text_at(spec, "names", "kind")};
        if (is_served_version(version) && is_always_read(defined) && !lists_.contains(defined.full_name())) {
          leave_out(defined.full_name(), "their API does not answer");
        }
      }
    }
  }

  void look_up(const Lookup& lookup, const std::string& policy) {
    const auto served = std::ranges::find_if(discovery_.kinds, [&](const ServedKind& each) {
      return each.group == lookup.group && each.is_called(lookup.resource);
    });
    if (lookup.resource.empty()) {
      warnings_.insert(concat("policy ", policy, " computes the kind that it looks up; add it with --kind"));
    } else if (served != discovery_.kinds.end()) {
      looked_up_kinds_.insert(served->kind);
      read(*served, lookup);
    } else if (!discovery_.is_complete) {
      leave_out(concat(lookup.resource, '.', lookup.group), "their API may be down");
    }
  }

  Json::array_t list(const ServedKind& served) {
    const std::string kind = served.full_name();
    if (kind == "secrets") {
      leave_out(kind, "a policy looks them up, but they are never read");
      return {};
    }
    std::optional<Json::array_t> items = source_->list(served);
    if (!items) {
      leave_out(kind, "this user may not list them");
    }
    return std::move(items).value_or(Json::array_t());
  }

  void read(const ServedKind& served, const Lookup& wanted) {
    const auto [entry, is_new] = lists_.try_emplace(served.full_name());
    if (is_new) {
      entry->second = list(served);
    }
    for (const Json& item : entry->second) {
      if (wanted.reaches(item)) {
        objects_.try_emplace({entry->first, namespace_of(item), name_of(item)}, stripped(item));
      }
    }
  }

  Source* source_;
  Discovery discovery_;
  std::map<std::string, Json::array_t> lists_;
  std::set<std::string> looked_up_kinds_;
  Objects objects_;
  std::set<std::string> unlisted_;
  std::set<std::string> warnings_;
};

}  // namespace

std::string Snapshot::text() const {
  std::string text;
  for (const Json& object : objects) {
    text += concat("---\n", to_yaml(object));
  }
  return text;
}

Snapshot take(Source& source, const Strings& more_kinds) {
  const std::string version = source.kube_version();
  Reader reader(source);
  for (const std::string& name : more_kinds) {
    reader.read_named_kind(name);
  }
  reader.read_usual_kinds();
  reader.read_what_policies_look_up();
  return reader.finish(version);
}

}  // namespace rendergate::snapshot
