#include "engine/policies/kyverno/lookups.h"

#include "engine/expr/jmespath/errors.h"
#include "tests/support/yaml.h"

namespace rendergate::kyverno {
namespace {

constexpr const char* kLookupFacts = R"(
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: rules, namespace: shop}, data: {from: facts}}
- {apiVersion: v1, kind: Secret, metadata: {name: token, namespace: shop}}
- {apiVersion: v1, kind: Service, metadata: {name: db, namespace: data, labels: {tier: back}}, spec: {type: NodePort}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: shop}}
- apiVersion: kyverno.io/v2
  kind: GlobalContextEntry
  metadata: {name: services}
  spec:
    kubernetesResource: {version: v1, resource: services}
    projections: [{name: count, jmesPath: length(@)}]
- {apiVersion: kyverno.io/v2, kind: GlobalContextEntry, metadata: {name: call}, spec: {apiCall: {urlPath: /api/v1/namespaces}}}
- {apiVersion: kyverno.io/v2, kind: GlobalContextEntry, metadata: {name: remote}, spec: {apiCall: {service: {url: u}}}}
)";

// The request is for the first of these.
constexpr const char* kLookupRender = R"(
- {apiVersion: v1, kind: Service, metadata: {name: new}}
- {apiVersion: v1, kind: Service, metadata: {name: web, labels: {tier: front, example.com/team: a}}, spec: {ports: []}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: rules}, data: {from: render}}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: door}}
- {apiVersion: kyverno.io/v2, kind: GlobalContextEntry, metadata: {name: own}, spec: {apiCall: {urlPath: /api/v1/namespaces}}}
)";

std::string lookup_summary(const Json& answer) {
  if (!answer.is_structured()) {
    return to_json_text(answer);
  }
  if (!answer.is_array() && !answer.contains("items")) {
    return name_of(answer) + text_at(answer, "data", "from");
  }
  Strings names;
  std::ranges::transform(answer.is_array() ? items_of(answer) : items_at(answer, "items"), std::back_inserter(names),
                         lookup_summary);
  return concat('[', join(names, " "), ']');
}

// A path, or the name of a global entry.
std::string look_up(std::string_view what, bool complete, LookupNotes& notes) {
  Cluster given({}, complete);
  for (const Json& fact : yaml_list(kLookupFacts)) {
    given.add(fact);
  }
  Cluster cluster = Cluster::above(given);
  const Json render = yaml(kLookupRender);
  for (const Json& object : items_of(render)) {
    cluster.add(object, "shop");
  }
  const Request request{.object = &render[0], .cluster = &cluster, .user = nullptr, .namespace_name = "shop"};
  try {
    return lookup_summary(what.starts_with('/') ? *answer_api_call(what, request, notes)
                                                : *answer_global_reference(what, request, notes));
  } catch (const Unevaluated&) {
    return "unevaluated";
  } catch (const jmespath::EvaluationError&) {
    return "error";
  }
}

}  // namespace

TEST_CASE("requests share a list, but none sees the object that it creates") {
  Cluster cluster({}, true);
  const Json render = yaml(kLookupRender);
  for (const Json& object : items_of(render)) {
    cluster.add(object, "shop");
  }
  LookupNotes notes;
  const auto services_for = [&](std::size_t object) {
    return answer_api_call("/api/v1/services",
                           {.object = &render[object], .cluster = &cluster, .user = nullptr, .namespace_name = "shop"},
                           notes);
  };
  CHECK(services_for(2) == services_for(3));
  CHECK(lookup_summary(*services_for(1)) == "[new]");
  const Answer held = services_for(0);
  CHECK(lookup_summary(*services_for(1)) == "[new]");
  CHECK(lookup_summary(*held) == "[web]");
  CHECK(lookup_summary(*services_for(2)) == "[new web]");
}

TEST_CASE("lookups are answered from the facts and the render") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"/api/v1/namespaces/shop", "shop"},
      {"/api/v1/services", "[db web]"},
      {"/api/v1/services?limit=1", "[db]"},
      {"/api/v1/namespaces/shop/services/", "[web]"},
      {"/api/v1/namespaces/other/services", "[]"},
      {"/api/v1/namespaces/shop/services/web", "web"},
      {"/api/v1/namespaces/shop/services/new", "error"},
      {"/api/v1/services/web", "error"},
      {"/api/v1/namespaces/shop/configmaps/rules", "rulesfacts"},
      {"/api/v1/configmaps", "[rulesfacts]"},
      {"/apis/example.com/v1/widgets", "[w]"},
      {"/api/v1/services?labelSelector=tier%3Dback", "[db]"},
      {"/api/v1/services?labelSelector=tier+in+(back,%20front),!example.com/team", "[db]"},
      {"/api/v1/services?labelSelector=tier notin (back),tier", "[web]"},
      {"/api/v1/services?labelSelector=tier in (back", "error"},
      {"/api/v1/services?labelSelector=tier,", "error"},
      {"/api/v1/services?fieldSelector=spec.type==ClusterIP", "[web]"},
      {"/api/v1/services?fieldSelector=metadata.name!=web&labelSelector=", "[db]"},
      {"/version", "unevaluated"},
      {"/apis/apps/v1", "unevaluated"},
      {"/api/v1/namespaces/shop/status", "unevaluated"},
      {"/api/v1/namespaces/shop/pods/a/log", "unevaluated"},
      {"/apis/metrics.k8s.io/v1beta1/nodes", "unevaluated"},
      {"services", "[db web]"},
      {"services.count", "2"},
      {"services.other", "error"},
      {"call", "[shop]"},
      {"remote", "unevaluated"},
  };
  for (const auto& each : cases) {
    CAPTURE(each.first);
    LookupNotes notes;
    CHECK(look_up(each.first, false, notes) == each.second);
    CHECK(look_up(each.first, true, notes) == each.second);
    CHECK(notes.partial_lists.empty());
    CHECK_FALSE(notes.read_secret);
  }
}

TEST_CASE("only a complete cluster can say that something does not exist") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"/api/v1/namespaces/other", "error"},
      {"/api/v1/pods", "[]"},
      {"/apis/networking.k8s.io/v1/ingresses?labelSelector=a", "[]"},
      {"/apis/example.com/v1/gadgets", "error"},
      {"own", "error"},
  };
  for (const auto& each : cases) {
    CAPTURE(each.first);
    LookupNotes notes;
    CHECK(look_up(each.first, false, notes) == "unevaluated");
    CHECK(look_up(each.first, true, notes) == each.second);
  }
}

TEST_CASE("lookups note Secrets, and lists that only the render fills") {
  LookupNotes notes;
  CHECK(look_up("/apis/networking.k8s.io/v1/ingresses", true, notes) == "[door]");
  CHECK(notes.partial_lists.empty());
  CHECK(look_up("/apis/networking.k8s.io/v1/ingresses", false, notes) == "[door]");
  CHECK(notes.partial_lists == Strings{"ingresses"});
  CHECK(look_up("/api/v1/secrets", false, notes) == "[token]");
  CHECK(notes.read_secret);
}

}  // namespace rendergate::kyverno
