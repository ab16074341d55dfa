#include "engine/policies/kyverno/matcher.h"

#include "engine/base/wildcard.h"
#include "engine/kube/facts/rbac.h"

namespace rendergate::kyverno {
namespace {

// Checks a filter's conditions one after another, and keeps the words for --explain.
class FilterCheck {
 public:
  explicit FilterCheck(bool explain) : explain_(explain) {}

  template <typename Describe>
  bool note(bool holds, Describe describe) {
    ++conditions_;
    if (explain_) {
      if (!holds) {
        notes_.clear();
      }
      notes_.push_back(describe(holds ? " matches " : " does not match "));
    }
    return holds;
  }

  bool any_wildcard(std::string_view what, const Strings& patterns, std::string_view value) {
    if (patterns.empty()) {
      return true;
    }
    const std::string* found = find_wildcard(patterns, value);
    return note(found != nullptr, [&](std::string_view verb) {
      return concat(what, ' ', value, verb, found != nullptr ? *found : join(patterns, ", "));
    });
  }

  template <typename Matches>
  bool selector(std::string_view what, const std::optional<WildcardSelector>& selector, Matches matches) {
    return !selector || note(matches(*selector), [&](auto verb) { return concat(what, verb, selector->to_string()); });
  }

  bool has_conditions() const { return conditions_ > 0; }
  std::string words() const { return join(notes_, " and "); }

 private:
  bool explain_;
  int conditions_ = 0;
  Strings notes_;
};

bool resource_fits(const ResourceFilter& filter, const Request& request, FilterCheck& check, bool& guessed) {
  const Json& object = *request.object;
  const std::string_view kind = request.matched_kind();
  const bool is_namespace = kind_of(object) == "Namespace";
  const auto is_kind = [&](const KindSelector& each) {
    return each.matches(request.matched_api_version(), kind, request.subresource);
  };
  return (filter.kinds.empty() ||
          check.note(std::ranges::any_of(filter.kinds, is_kind),
                     [&](auto verb) { return concat("kind ", kind, verb, join(filter.kind_texts, ", ")); })) &&
         check.any_wildcard("operation", filter.operations, to_string(request.operation)) &&
         check.any_wildcard("namespace", filter.namespaces, is_namespace ? name_of(object) : request.namespace_name) &&
         (filter.name.empty() || check.any_wildcard("name", filter.name, name_or_prefix_of(object))) &&
         (filter.names.empty() || check.any_wildcard("name", filter.names, name_or_prefix_of(object))) &&
         (filter.annotations.empty() ||
          check.note(has_entries_like(filter.annotations, annotations_of(object)),
                     [&](auto verb) { return concat("its annotations map", verb, brief(filter.annotations)); })) &&
         check.selector("its label set", filter.selector,
                        [&](const auto& each) { return each.matches(labels_of(object)); }) &&
         check.selector("its namespace's label set", filter.namespace_selector,
                        [&](const auto& each) { return !is_namespace && each.matches_namespace(request, guessed); });
}

bool user_fits(const ResourceFilter& filter, const Request& request, Selecting selecting, FilterCheck& check) {
  if (filter.subjects.empty() && filter.roles.empty() && filter.cluster_roles.empty()) {
    return true;
  }
  const User& user = *request.user;
  // A test need not say who makes the request. Then `match` takes any user, and `exclude` none.
  if (selecting == Selecting::included && user.name.empty() && user.groups.empty() && user.roles.empty() &&
      user.cluster_roles.empty()) {
    return true;
  }
  const auto is_user = [&](const ResourceFilter::Subject& subject) {
    const auto is_it = [&](const std::string& name) { return matches_wildcard(subject.name, name); };
    return subject.is_group ? std::ranges::any_of(user.groups, is_it) : is_it(user.name);
  };
  const auto holds_one = [](const Strings& wanted, const Strings& held) {
    return wanted.empty() || std::ranges::find_first_of(wanted, held) != wanted.end();
  };
  const Roles roles = filter.roles.empty() && filter.cluster_roles.empty() ? Roles{} : roles_of(user, *request.cluster);
  return check.note((filter.subjects.empty() || std::ranges::any_of(filter.subjects, is_user)) &&
                        holds_one(filter.roles, roles.roles) && holds_one(filter.cluster_roles, roles.cluster_roles),
                    [&](auto verb) { return concat("user ", user.name, verb, "the subjects and roles"); });
}

}  // namespace

ResourceFilter::ResourceFilter(const Cursor& filter)
    : kind_texts(filter["resources"]["kinds"].texts()),
      names(filter["resources"]["names"].texts()),
      namespaces(filter["resources"]["namespaces"].texts()),
      operations(filter["resources"]["operations"].texts()),
      annotations(filter["resources"]["annotations"].text_map()),
      selector(WildcardSelector::read(filter["resources"]["selector"])),
      namespace_selector(WildcardSelector::read(filter["resources"]["namespaceSelector"])),
      roles(filter["roles"].texts()),
      cluster_roles(filter["clusterRoles"].texts()) {
  std::ranges::transform(kind_texts, std::back_inserter(kinds), KindSelector::parse);
  if (std::string only = filter["resources"]["name"].text(); !only.empty()) {
    name.push_back(std::move(only));
  }
  for (const Cursor& subject : filter["subjects"].items()) {
    const std::string kind = subject["kind"].text();
    const std::string prefix =
        kind == "ServiceAccount" ? concat("system:serviceaccount:", subject["namespace"].text(), ':') : "";
    subjects.push_back({kind == "Group", prefix + subject["name"].text()});
  }
}

bool ResourceFilter::may_match(std::string_view kind) const {
  return kinds.empty() ||
         std::ranges::any_of(kinds, [&](const KindSelector& each) { return matches_wildcard(each.kind, kind); });
}

bool ResourceFilter::matches(const Request& request, Selecting selecting, MatchResult& result) const {
  FilterCheck check(request.explain);
  const bool holds = resource_fits(*this, request, check, result.guessed_namespace) &&
                     user_fits(*this, request, selecting, check) && check.has_conditions();
  result.why = check.words();
  return holds;
}

MatchBlock::MatchBlock(const Cursor& block) {
  std::vector<Cursor> entries = block["any"].items();
  if (entries.empty()) {
    entries = block["all"].items();
    needs_all_ = !entries.empty();
  }
  if (entries.empty() && block.present()) {
    entries.push_back(block);
  }
  for (const Cursor& entry : entries) {
    filters_.emplace_back(entry);
  }
}

bool MatchBlock::may_match(std::string_view kind) const {
  const auto may = [&](const ResourceFilter& filter) { return filter.may_match(kind); };
  return needs_all_ ? std::ranges::all_of(filters_, may) : std::ranges::any_of(filters_, may);
}

bool MatchBlock::may_match_pod_in(std::string_view namespace_name) const {
  return std::ranges::any_of(filters_, [&](const ResourceFilter& filter) {
    return (filter.namespaces.empty() || find_wildcard(filter.namespaces, namespace_name) != nullptr) &&
           filter.may_match("Pod");
  });
}

bool MatchBlock::matches(const Request& request, Selecting selecting, MatchResult& result) const {
  Strings reasons;
  for (const ResourceFilter& filter : filters_) {
    if (filter.matches(request, selecting, result) != needs_all_) {
      return !needs_all_;
    }
    if (request.explain) {
      reasons.push_back(result.why);
    }
  }
  result.why = join(reasons, ", and ");
  return needs_all_;
}

MatchResult Matcher::match(const Request& request) const {
  MatchResult included;
  included.matched = match_.matches(request, Selecting::included, included);
  if (request.explain) {
    included.why = (included.matched ? "matched: " : "not matched: ") + included.why;
  }
  MatchResult excluded;
  if (included.matched && exclude_.matches(request, Selecting::excluded, excluded)) {
    excluded.why = request.explain ? "excluded: " + excluded.why : "";
    return excluded;
  }
  included.guessed_namespace = included.guessed_namespace || excluded.guessed_namespace;
  return included;
}

}  // namespace rendergate::kyverno
