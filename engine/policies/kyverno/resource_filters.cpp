#include "engine/policies/kyverno/resource_filters.h"

#include "engine/base/error.h"
#include "engine/base/wildcard.h"

namespace rendergate::kyverno {
namespace {

constexpr std::string_view kStockFilters =
    "[*/*,kyverno,*] [*/*,kube-system,*] [*/*,kube-public,*] [*/*,kube-node-lease,*] [Event,*,*] [Node,*,*] "
    "[APIService,*,*] [TokenReview,*,*] [SubjectAccessReview,*,*] [SelfSubjectAccessReview,*,*] [Binding,*,*] "
    "[ReplicaSet,*,*] [EphemeralReport,*,*] [ClusterEphemeralReport,*,*]";

}  // namespace

ResourceFilters::ResourceFilters(const Settings& settings) {
  const std::string text = settings.resource_filters.value_or(std::string(kStockFilters));
  for (std::string_view rest = trim(text); !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(']') + 1);
    const auto parts = split(trim(entry, "[]"), ",");
    if (!entry.starts_with('[') || parts.size() > 3) {
      throw Error(concat("kyverno.resourceFilters: expected [kind,namespace,name] at ", quote(rest.substr(0, 40))));
    }
    const auto part = [&](std::size_t i) { return std::string(i < parts.size() ? trim(parts[i]) : ""); };
    filters_.push_back({std::string(entry), KindSelector::parse(part(0)), part(1), part(2)});
    rest = trim(rest.substr(entry.size()), " \t\r\n,");
  }
}

template <typename Hides>
const std::string* ResourceFilters::find(Hides hides) const {
  const auto found = std::ranges::find_if(filters_, hides);
  return found == filters_.end() ? nullptr : &found->text;
}

const std::string* ResourceFilters::hiding(const Request& request) const {
  const std::string& api_version = text_at(*request.object, "apiVersion");
  const std::string& kind = kind_of(*request.object);
  const std::string& name = name_of(*request.object);
  return find([&](const Filter& filter) {
    if (!matches_wildcard(filter.kind.kind, kind)) {
      return false;
    }
    const bool in_scope =
        matches_wildcard(filter.namespace_name, request.namespace_name) && matches_wildcard(filter.name, name);
    // What hides the contents of a namespace hides the Namespace too.
    return (in_scope || (kind == "Namespace" && filter.name == "*" && matches_wildcard(filter.namespace_name, name))) &&
           filter.kind.matches(api_version, kind, "");
  });
}

const std::string* ResourceFilters::hiding_kind(std::string_view kind) const {
  return find([&](const Filter& filter) {
    return filter.kind.kind == kind && filter.kind.subresource.empty() && filter.namespace_name == "*" &&
           filter.name == "*";
  });
}

const std::string* ResourceFilters::hiding_namespace(std::string_view namespace_name) const {
  return find([&](const Filter& filter) {
    return filter.kind.kind == "*" && filter.name == "*" && matches_wildcard(filter.namespace_name, namespace_name);
  });
}

}  // namespace rendergate::kyverno
