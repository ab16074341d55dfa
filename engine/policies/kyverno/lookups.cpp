#include "engine/policies/kyverno/lookups.h"

#include "engine/document/field_path.h"
#include "engine/kube/api/computed_defaults.h"
#include "engine/kube/object/api_path.h"
#include "engine/kube/object/selector.h"
#include "engine/policies/kyverno/functions/library.h"
#include "engine/policies/kyverno/shared_list.h"

namespace rendergate::kyverno {
namespace {

constexpr GroupKind kLookedUpConfigMap{"", "ConfigMap"};

[[noreturn]] void fail_as_unknown(const std::string& what, const Cluster& cluster) {
  if (cluster.complete()) {
    throw jmespath::EvaluationError(concat(what, " not found (404)"));
  }
  throw Unevaluated(concat("the render and the cluster facts have no ", what),
                    concat("add ", what, " to the cluster facts, or set clusterComplete if they are all there is"));
}

LabelSelector selector_parameter(const ApiPath& path, std::string_view name) {
  std::optional<LabelSelector> selector = LabelSelector::parse(path.parameter(name));
  if (!selector) {
    throw jmespath::EvaluationError(concat("the ", name, " of the request for ", path.plural, " is not valid (400)"));
  }
  return std::move(*selector);
}

bool matches_field_selector(const LabelSelector& selector, const Json& object) {
  return std::ranges::all_of(selector.requirements(), [&](const Requirement& requirement) {
    const Json& value = FieldPath::from_dotted(requirement.key).in(object);
    if (value.is_null()) {
      // An absent field has the zero value of its type.
      return requirement.matches_value(contains(requirement.values, "false") ? "false" : "");
    }
    return requirement.matches_value(value.is_string() ? value : Json(to_json_text(value)));
  });
}

// One GET of an object or a list.
class ApiLookup {
 public:
  ApiLookup(ApiPath path, const Request& request, LookupNotes& notes)
      : path_(std::move(path)),
        request_(&request),
        cluster_(request.cluster),
        notes_(&notes),
        kind_name_(cluster_->kind_with_plural(path_.group, path_.plural)) {
    if (kind_name_.empty()) {
      fail_as_unknown(concat(path_.plural, path_.group.empty() ? "" : ".", path_.group), *cluster_);
    }
    const bool namespaced = cluster_->kind_info(kind()).namespaced;
    if (path_.namespace_name.empty() ? namespaced && !path_.name.empty() : !namespaced) {
      throw jmespath::EvaluationError(
          concat(path_.plural, namespaced ? " are" : " are not", " in namespaces, so the path is not found (404)"));
    }
    notes.read_secret = notes.read_secret || kind() == GroupKind{"", "Secret"};
  }

  Answer answer(ItemTypes types) const {
    if (!path_.name.empty()) {
      return share(object());
    }
    return list(concat("list ", path_.version, ' ', static_cast<int>(types)),
                [&](Json::array_t found) { return as_list_object(std::move(found), types); });
  }

  Answer items() const {
    return list("items", [](Json::array_t found) { return Json(std::move(found)); });
  }

 private:
  using Objects = std::vector<const Json*>;

  // Sorted by namespace and name.
  std::shared_ptr<const Objects> all_objects() const {
    return cluster_->derived<Objects>(kind(), "objects in " + path_.namespace_name, [&] {
      Objects objects = cluster_->list(kind(), path_.namespace_name);
      for (const Json*& each : objects) {
        each = find(namespace_of(*each), name_or_prefix_of(*each), each);
      }
      return objects;
    });
  }

  Objects::const_iterator find_own(const Objects& objects) const {
    using Name = std::pair<std::string_view, std::string_view>;
    const auto name_of_item = [](const Json* each) { return Name(namespace_of(*each), name_or_prefix_of(*each)); };
    const Name own(request_->namespace_name, name_or_prefix_of(*request_->object));
    if (!is_being_created(own.first, own.second)) {
      return objects.end();
    }
    const auto found = std::ranges::lower_bound(objects, own, {}, name_of_item);
    return found != objects.end() && name_of_item(*found) == own ? found : objects.end();
  }

  // `form` names what `wrap` makes of the items.
  Answer list(std::string_view form, const std::function<Json(Json::array_t)>& wrap) const {
    const LabelSelector labels = selector_parameter(path_, "labelSelector");
    const LabelSelector fields = selector_parameter(path_, "fieldSelector");
    const std::shared_ptr<const Objects> objects = all_objects();
    const auto own = find_own(*objects);
    const auto matches_but = [&](Objects::const_iterator left_out) {
      Json::array_t found;
      for (auto each = objects->begin(); each != objects->end(); ++each) {
        if (each != left_out && labels.matches(labels_of(**each)) && matches_field_selector(fields, **each)) {
          found.push_back(**each);
        }
      }
      return found;
    };
    // A query may differ for each request, so its answer is not kept.
    if (!path_.query.empty()) {
      Json::array_t found = matches_but(own);
      note_if_partial(found.size());
      return share(wrap(std::move(found)));
    }
    note_if_partial(objects->size() - (own != objects->end() ? 1 : 0));
    const std::shared_ptr<const SharedList> shared =
        cluster_->derived<SharedList>(kind(), concat(form, " in ", path_.namespace_name),
                                      [&] { return SharedList(wrap(matches_but(objects->end()))); });
    return own != objects->end() ? shared->without(static_cast<std::size_t>(own - objects->begin())) : shared->whole();
  }

  void note_if_partial(std::size_t found) const {
    if (cluster_->complete() || cluster_->was_given_any(kind())) {
      return;
    }
    if (found == 0) {
      fail_as_unknown(concat(path_.plural, path_.query.empty() ? "" : " that match",
                             path_.namespace_name.empty() ? "" : " in namespace ", path_.namespace_name),
                      *cluster_);
    }
    if (!contains(notes_->partial_lists, path_.plural)) {
      notes_->partial_lists.push_back(path_.plural);
    }
  }

  GroupKind kind() const { return {path_.group, kind_name_}; }

  bool is_being_created(std::string_view namespace_name, std::string_view name) const {
    return !request_->quirks.serves_objects_as_given && request_->operation == Operation::create &&
           name == name_or_prefix_of(*request_->object) && namespace_name == request_->namespace_name &&
           kind() == group_kind_of(*request_->object);
  }

  // A ConfigMap can configure rules, so one in the facts wins over the render's of the same name.
  const Json* find(std::string_view namespace_name, std::string_view name, const Json* topmost) const {
    const Json* given =
        kind() == kLookedUpConfigMap ? cluster_->find_given_first(kind(), namespace_name, name) : nullptr;
    return given != nullptr ? given : topmost;
  }

  Json object() const {
    const std::string& namespace_name = path_.namespace_name;
    const bool own = is_being_created(namespace_name, path_.name);
    const Json* found = own ? cluster_->given().find(kind(), namespace_name, path_.name)
                            : find(namespace_name, path_.name, cluster_->find(kind(), namespace_name, path_.name));
    if (found != nullptr) {
      return *found;
    }
    const std::string what = concat(kind_name_, ' ', namespace_name, namespace_name.empty() ? "" : "/", path_.name);
    if (own) {
      throw jmespath::EvaluationError(concat(what, " not found (404), since it is only now being created"));
    }
    fail_as_unknown(what, *cluster_);
  }

  Json as_list_object(Json::array_t found, ItemTypes types) const {
    Json metadata = Json::object();
    const std::int64_t limit = parse_integer(path_.parameter("limit")).value_or(0);
    if (limit > 0 && limit < std::ssize(found)) {
      metadata["remainingItemCount"] = std::ssize(found) - limit;
      found.resize(static_cast<std::size_t>(limit));
    }
    for (Json& item : found) {
      if (!request_->quirks.serves_objects_as_given && is_builtin_group(path_.group)) {
        item.erase("apiVersion");
        item.erase("kind");
      }
      if (types == ItemTypes::restored) {
        set_default(item, "apiVersion", path_.api_version());
        set_default(item, "kind", kind_name_);
      }
    }
    return {{"apiVersion", path_.api_version()},
            {"kind", kind_name_ + "List"},
            {"metadata", std::move(metadata)},
            {"items", std::move(found)}};
  }

  ApiPath path_;
  const Request* request_;
  const Cluster* cluster_;
  LookupNotes* notes_;
  std::string kind_name_;
};

Answer global_entry_data(const Json& entry, const Request& request, LookupNotes& notes) {
  if (const Json& resource = field(entry, "spec", "kubernetesResource"); resource.is_object()) {
    ApiPath path{.group = text_at(resource, "group"),
                 .version = text_at(resource, "version"),
                 .namespace_name = text_at(resource, "namespace"),
                 .plural = text_at(resource, "resource")};
    return ApiLookup(std::move(path), request, notes).items();
  }
  const Json& call = field(entry, "spec", "apiCall");
  if (text_at(call, "urlPath").empty() || !one_of(text_at(call, "method"), {"", "GET"})) {
    throw Unevaluated(concat("GlobalContextEntry ", name_of(entry), " needs a call to a service, or a POST"),
                      kLeaveToKyverno);
  }
  return answer_api_call(text_at(call, "urlPath"), request, notes);
}

}  // namespace

void warn_of_partial_lists(const LookupNotes& notes, RuleRun& run) {
  if (!notes.partial_lists.empty()) {
    run.warn(concat("the rule saw only the render's ", notes.partial_lists.front(), "; the cluster may have more"),
             "add the cluster's to the facts, or set clusterComplete");
  }
}

Answer answer_api_call(std::string_view url_path, const Request& request, LookupNotes& notes, ItemTypes types) {
  std::optional<ApiPath> path = ApiPath::parse(url_path);
  if (!path || path->group.ends_with("metrics.k8s.io")) {
    throw Unevaluated(concat("only a live cluster can answer ", notes.read_secret ? "this API call" : quote(url_path),
                             "; the gate answers for objects and lists of them"),
                      kLeaveToKyverno);
  }
  return ApiLookup(std::move(*path), request, notes).answer(types);
}

Answer answer_global_reference(std::string_view name, const Request& request, LookupNotes& notes) {
  const std::string_view entry_name = name.substr(0, name.find('.'));
  const Json* entry = request.cluster->given().find({"kyverno.io", "GlobalContextEntry"}, "", entry_name);
  if (entry == nullptr) {
    fail_as_unknown(concat("GlobalContextEntry ", entry_name), *request.cluster);
  }
  if (entry_name == name) {
    return global_entry_data(*entry, request, notes);
  }
  const std::string_view projection_name = name.substr(entry_name.size() + 1);
  for (const Json& projection : items_at(*entry, "spec", "projections")) {
    if (text_at(projection, "name") != projection_name) {
      continue;
    }
    try {
      return share(jmespath::Expression(text_at(projection, "jmesPath"), jmespath::kyverno_library())
                       .evaluate(*global_entry_data(*entry, request, notes)));
    } catch (const jmespath::SyntaxError& error) {
      throw jmespath::EvaluationError(concat("projection ", name, ": ", error.what()));
    }
  }
  throw jmespath::EvaluationError(concat("GlobalContextEntry ", entry_name, " has no projection ", projection_name));
}

}  // namespace rendergate::kyverno
