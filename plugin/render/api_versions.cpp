#include "plugin/render/api_versions.h"

#include <set>

namespace rendergate {

Strings custom_api_versions(const Cluster& known) {
  std::set<std::string> found;
  for (const Json* definition : known.list({"apiextensions.k8s.io", "CustomResourceDefinition"})) {
    const Json& spec = field(*definition, "spec");
    for (const Json& version : items_at(spec, "versions")) {
      if (!is_false(field(version, "served"))) {
        const std::string api_version = concat(text_at(spec, "group"), '/', text_at(version, "name"));
        found.insert({api_version, concat(api_version, '/', text_at(spec, "names", "kind"))});
      }
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace rendergate
