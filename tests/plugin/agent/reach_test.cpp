#include "plugin/agent/reach.h"
#include "engine/document/json_parser.h"

#include <doctest/doctest.h>

namespace rendergate::agent {
namespace {

Json fact(const std::string& api_version, const std::string& kind, const std::string& name,
          Json more = Json::object()) {
  apply_merge_patch(more, {{"apiVersion", api_version}, {"kind", kind}, {"metadata", {{"name", name}}}});
  return more;
}

Json node_of_pool(const std::string& name, const std::string& pool) {
  return fact("v1", "Node", name, {{"metadata", {{"labels", {{"kubernetes.io/hostname", name}, {"pool", pool}}}}}});
}

Reach reach_of_adding(const Json& object, const std::set<std::string>& looked_up = {}) {
  const snapshot::Snapshot before{.objects = {node_of_pool("a", "small")}};
  const snapshot::Snapshot after{.objects = {node_of_pool("a", "small"), object}, .looked_up_kinds = looked_up};
  const Reach added = FactsDigest(after).reach_of_changes_since(FactsDigest(before));
  CHECK(FactsDigest(before).reach_of_changes_since(FactsDigest(after)) == added);
  return added;
}

TEST_CASE("a change of the facts reaches only the apps that it can concern") {
  const Json in_shop{{"metadata", {{"namespace", "shop"}}}};
  const Reach shop{.failing_apps = true, .namespaces = {"shop"}};
  CHECK(reach_of_adding(node_of_pool("a", "small")).is_empty());
  CHECK(reach_of_adding(fact("v1", "Namespace", "shop")) == shop);
  CHECK(reach_of_adding(fact("v1", "ResourceQuota", "q", in_shop)) == shop);
  CHECK(reach_of_adding(fact("kyverno.io/v1", "Policy", "p", in_shop)) == shop);
  CHECK(reach_of_adding(fact("argoproj.io/v1alpha1", "Application", "web", in_shop)) == Reach{.apps = {"shop/web"}});
  CHECK(reach_of_adding(fact("argoproj.io/v1alpha1", "AppProject", "team")) == Reach{.projects = {"team"}});
  CHECK(reach_of_adding(node_of_pool("b", "small")) == Reach{.failing_apps = true});

  CHECK(reach_of_adding(node_of_pool("b", "large")).every_app);
  CHECK(reach_of_adding(fact("kyverno.io/v1", "ClusterPolicy", "p")).every_app);
  CHECK(reach_of_adding(fact("kyverno.io/v2", "PolicyException", "e", in_shop)).every_app);
  CHECK(reach_of_adding(fact("v1", "ConfigMap", "limits", in_shop)).every_app);
  CHECK(reach_of_adding(fact("v1", "Namespace", "shop"), {"Namespace"}).every_app);
}

TEST_CASE("an app is in a namespace by its destination or by any of its objects") {
  const Reach shop{.namespaces = {"shop"}};
  CHECK(shop.includes(parse_json(R"({"spec": {"destination": {"namespace": "shop"}}})").value()));
  CHECK(shop.includes(parse_json(R"({"status": {"resources": [{"namespace": "shop"}]}})").value()));
  const Json denied =
      parse_json(R"({"status": {"conditions": [{"message": "exit status 1: rendergate denied: 1 of 2"}]}})").value();
  CHECK_FALSE(shop.includes(denied));
  CHECK(Reach{.failing_apps = true}.includes(denied));
}

}  // namespace
}  // namespace rendergate::agent
