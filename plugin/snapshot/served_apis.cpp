#include "plugin/snapshot/served_apis.h"

#include <set>

#include "engine/kube/object/resource.h"

namespace rendergate::snapshot {
namespace {

Strings kinds_at(Source& source, const std::string& path) {
  std::set<std::string> kinds;
  const Json listing = source.describe(path).value_or(Json());
  for (const Json& resource : items_at(listing, "resources")) {
    if (const bool is_subresource = contains(text_at(resource, "name"), '/'); !is_subresource) {
      kinds.insert(text_at(resource, "kind"));
    }
  }
  return {kinds.begin(), kinds.end()};
}

}  // namespace

Json read_served_apis(Source& source, const Json::array_t& objects) {
  const std::optional<Json> listing = source.describe("/apis");
  if (!listing) {
    return {};
  }
  std::set<std::string> defined;
  for (const Json& object : objects) {
    for (const Json& version : items_at(is_crd(object) ? object : null_json(), "spec", "versions")) {
      defined.insert(concat(text_at(object, "spec", "group"), '/', text_at(version, "name")));
    }
  }
  Json served{{"v1", kinds_at(source, "/api/v1")}};
  for (const Json& group : items_at(*listing, "groups")) {
    for (const Json& version : items_at(group, "versions")) {
      if (const std::string& api_version = text_at(version, "groupVersion"); !defined.contains(api_version)) {
        served[api_version] = kinds_at(source, "/apis/" + api_version);
      }
    }
  }
  return served;
}

}  // namespace rendergate::snapshot
