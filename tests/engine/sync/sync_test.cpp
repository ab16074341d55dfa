#include "engine/sync/sync.h"

#include <doctest/doctest.h>

#include "tests/support/gate.h"

namespace rendergate::sync {
namespace {

constexpr std::string_view kToLocal = "destination: {name: in-cluster, namespace: shop}";

// The parts of one sync, as YAML.
struct SyncInput {
  std::string spec{kToLocal};
  std::string facts;
  std::string objects;
  std::string own_namespace = "argocd";
  bool complete = false;
};

std::string refusal_text(const SyncInput& input) {
  Cluster known({}, input.complete);
  for (Document& fact : read_documents(input.facts, "facts.yaml")) {
    known.add(std::move(fact.value));
  }
  const Documents application = read_documents(
      concat("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop, namespace: ",
             input.own_namespace,
             "}, spec: {project: team, source: {repoURL: 'git@git.example:org/shop.git', path: .}, ", input.spec, "}}"),
      "app.yaml");
  return results_text(
      {.results = refusals_of(application.front(), read_documents(input.objects, "shop.yaml"), known, {})});
}

std::string project_text(std::string_view spec, std::string_view name = "team") {
  return concat("---\n{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: ", name,
                ", namespace: argocd, labels: {tier: a}}, spec: {", spec, "}}\n");
}

std::string open_project_text(std::string_view more = "") {
  return project_text(concat("sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}], ", more));
}

std::string argocd_secret_text(std::string_view type, std::string_view data) {
  return concat("---\n{apiVersion: v1, kind: Secret, metadata: {name: ", type,
                ", namespace: argocd, labels: {argocd.argoproj.io/secret-type: ", type, "}}, stringData: {", data,
                "}}\n");
}

TEST_CASE("sync: a missing project denies only where that is evidence") {
  const std::string other = project_text("", "other");
  CHECK(refusal_text({.complete = true}) == "");
  CHECK(refusal_text({.facts = other}) == "warn argo-cd/project spec.project: AppProject team is not known to exist");
  CHECK(refusal_text({.facts = other, .complete = true}) ==
        "fail! argo-cd/project spec.project: AppProject team does not exist");
}

TEST_CASE("sync: repositories are compared in Argo CD's normal form") {
  const auto with = [](std::string_view patterns) {
    return refusal_text(
        {.facts = project_text(concat("destinations: [{name: '*', namespace: '*'}], sourceRepos: [", patterns, "]"))});
  };
  CHECK(with("'ssh://git@git.example/Org/shop'") == "");
  CHECK(with("'git@git.example:org/*'") == "");
  CHECK(with("'git@git.example:*'") ==
        "fail! argo-cd/project spec.source.repoURL: AppProject team does not permit this repository");
  CHECK(with("'https://git.example/org/shop.git'") != "");
}

TEST_CASE("sync: scoped Secrets and global projects add to a project") {
  const std::string scoped =
      argocd_secret_text("repository", "project: team, url: 'git@git.example:org/shop'") +
      argocd_secret_text("cluster", "project: team, name: prod, server: 'https://p.example', namespaces: 'a, shop'");
  CHECK(refusal_text({.spec = "destination: {name: prod, namespace: shop}", .facts = project_text("") + scoped}) == "");
  const std::string global =
      project_text("namespaceResourceBlacklist: [{group: '', kind: Secret}]", "all") +
      "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd}, data: {globalProjects: "
      "'[{projectName: all, labelSelector: {matchLabels: {tier: a}}}]'}}";
  CHECK(refusal_text({.facts = open_project_text() + global,
                      .objects = "{apiVersion: v1, kind: Secret, metadata: {name: s}}"}) ==
        "fail! argo-cd/project: AppProject team does not permit the kind Secret");
}

TEST_CASE("sync: a cluster's Secret ties its name to its server") {
  const std::string spec = "destination: {name: prod, namespace: shop}";
  const std::string project =
      project_text("sourceRepos: ['*'], destinations: [{server: 'https://p.example', namespace: shop}]");
  CHECK(refusal_text({spec, project}) ==
        "warn argo-cd/project spec.destination: whether AppProject team permits namespace shop on prod depends on the "
        "cluster's server, which is not known");
  CHECK(refusal_text({spec, project + argocd_secret_text("cluster", "name: prod, server: 'https://p.example/'")}) ==
        "");
  CHECK(refusal_text({spec, project + argocd_secret_text("cluster", "name: prod, server: 'https://q.example'")}) ==
        "fail! argo-cd/project spec.destination: AppProject team does not permit namespace shop on https://q.example");
  CHECK(
      refusal_text({.spec = spec, .facts = argocd_secret_text("cluster", "name: dev, server: x"), .complete = true}) ==
      R"(fail! argo-cd/destination spec.destination: no known cluster Secret of Argo CD is for "prod")");
}

TEST_CASE("sync: a snapshot does not tell which clusters Argo CD has") {
  SyncInput input{.spec = "destination: {name: prod, namespace: shop}", .facts = open_project_text(), .complete = true};
  CHECK(refusal_text(input).starts_with("fail! argo-cd/destination"));
  input.facts += "---\n{apiVersion: rendergate/v1, kind: Snapshot, metadata: {name: cluster}}";
  CHECK(refusal_text(input) == "");
}

TEST_CASE("sync: an Application in another namespace needs sourceNamespaces") {
  CHECK(refusal_text({.facts = open_project_text(), .own_namespace = "sales"}) ==
        "fail! argo-cd/project metadata.namespace: AppProject team takes no Applications from namespace sales");
  CHECK(refusal_text({.facts = open_project_text("sourceNamespaces: ['/^s.les$/']"), .own_namespace = "sales"}) == "");
}

TEST_CASE("sync: a custom kind is refused for its scope only if that is known") {
  const std::string gadget = "---\n{apiVersion: a.example/v1, kind: Gadget, metadata: {name: g}}\n";
  const auto crd = [](std::string_view scope) {
    return concat(
        "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "
        "gadgets.a.example}, "
        "spec: {group: a.example, names: {kind: Gadget, plural: gadgets}, scope: ",
        scope, "}}\n");
  };
  const std::string spec = "destination: {name: in-cluster}";
  CHECK(refusal_text({spec, open_project_text(), gadget}) == "");
  CHECK(refusal_text({spec, open_project_text() + crd("Cluster"), gadget}) ==
        "fail! argo-cd/project: AppProject team does not permit the kind Gadget");
  CHECK(refusal_text({spec, "", gadget + crd("Namespaced")}) ==
        "fail! argo-cd/namespace metadata.namespace: is not set, and the Application's destination has no namespace");
}

TEST_CASE("sync: Flux gives no object a namespace") {
  const Documents objects = read_documents("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}", "shop.yaml");
  const auto under = [&](const std::string& kind) {
    return results_text({.results = refusals_of({Json{{"kind", kind}}}, objects, Cluster(), {})});
  };
  CHECK(under("Kustomization") ==
        "fail! flux/namespace metadata.namespace: is not set, and Flux gives an object no namespace");
  CHECK(under("HelmRelease") == "");
}

}  // namespace
}  // namespace rendergate::sync
