#include "plugin/snapshot/record.h"

#include "engine/base/error.h"

namespace rendergate::snapshot {
namespace {

bool is_record(const Json& object) {
  return text_at(object, "apiVersion") == "rendergate/v1" && text_at(object, "kind") == "Snapshot";
}

}  // namespace

Json make_record(const std::string& kube_version, const Strings& unlisted) {
  return {{"apiVersion", "rendergate/v1"},
          {"kind", "Snapshot"},
          {"metadata", {{"name", "cluster"}}},
          {"spec", {{"kubeVersion", kube_version}, {"unlisted", unlisted}}}};
}

Config with_recorded_version(Config config, const Documents& facts) {
  for (const Document& fact : facts) {
    if (config.kube_version.empty() && is_record(fact.value)) {
      config.set_kube_version(text_at(fact.value, "spec", "kubeVersion"), fact.source.describe());
    }
  }
  return config;
}

void require_complete(const Documents& facts) {
  for (const Document& fact : facts) {
    if (!is_record(fact.value)) {
      continue;
    }
    Strings kinds;
    std::ranges::transform(items_at(fact.value, "spec", "unlisted"), std::back_inserter(kinds), text_of);
    if (!kinds.empty()) {
      throw Error(concat(fact.source.describe(), ": this snapshot could not list ", join(kinds, ", "),
                         ", so it is not complete; take it again with the right to list them, or leave out "
                         "--cluster-complete and clusterComplete"));
    }
  }
}

}  // namespace rendergate::snapshot
