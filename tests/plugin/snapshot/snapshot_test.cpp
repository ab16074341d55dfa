#include "plugin/snapshot/snapshot.h"

#include "plugin/loader/snapshot_record.h"
#include "plugin/snapshot/kubectl.h"
#include "plugin/snapshot/lookups.h"
#include "plugin/snapshot/probe.h"
#include "plugin/snapshot/strip.h"
#include "plugin/system/environment.h"
#include "tests/plugin/files.h"
#include "tests/plugin/variable.h"

namespace rendergate::snapshot {
namespace {

// Puts a kubectl first on PATH that answers by these branches of a shell's `case`.
class FakeKubectl {
 public:
  explicit FakeKubectl(std::string_view branches)
      : files_(StringMap{
            {"kubectl", concat("#!/bin/sh\ncat >/dev/null\ncase \"$*\" in\n", branches, "*) exit 9;;\nesac\n")}}),
        path_("PATH", concat(files_.at("").string(), ':', environment_variable("PATH"))) {
    fs::permissions(files_.at("kubectl"), fs::perms::owner_all);
  }

 private:
  Files files_;
  ScopedVariable path_;
};

constexpr std::string_view kSmallCluster = R"sh(
*/version) echo '{"gitVersion": "v1.34.2"}';;
api-resources*) printf '%s\n' 'nodes no v1 false Node' 'configmaps cm v1 true ConfigMap' 'secrets v1 true Secret' \
  'clusterpolicies cpol kyverno.io/v1 false ClusterPolicy';;
'get nodes.'*) echo 'Error from server (Forbidden): no' >&2; exit 1;;
'get configmaps.'*) echo 'items: [{metadata: {name: read, uid: "1"}}, {metadata: {name: unread}}]';;
'get clusterpolicies.'*) echo 'items: [{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec:
  {rules: [{context: [{configMap: {name: read}}, {apiCall: {urlPath: /api/v1/secrets}}]}]}}]';;
)sh";

}  // namespace

Snapshot take_by_kubectl(const Strings& more_kinds) {
  Kubectl kubectl;
  return take(kubectl, more_kinds);
}

TEST_CASE("snapshot: it holds what policies look up, and records what it could not list") {
  const FakeKubectl kubectl(kSmallCluster);
  const Snapshot taken = take_by_kubectl({});
  REQUIRE(taken.objects.size() == 3);
  CHECK(taken.objects[0]["spec"] == yaml("{kubeVersion: v1.34.2, unlisted: [nodes, secrets]}"));
  CHECK(name_of(taken.objects[1]) == "p");
  CHECK(taken.objects[2] == yaml("{metadata: {name: read}}"));
  CHECK(taken.warnings == Strings{"nodes are not in the snapshot: this user may not list them",
                                  "secrets are not in the snapshot: a policy looks them up, but they are never read"});
}

TEST_CASE("snapshot: it holds Argo CD's Applications without their state, and is complete without the projects") {
  const FakeKubectl kubectl(R"sh(
*/version) echo '{"gitVersion": "v1.34.2"}';;
api-resources*) printf '%s\n' 'applications app argoproj.io/v1alpha1 true Application' 'appprojects argoproj.io/v1alpha1 true AppProject';;
'get appprojects.'*) echo 'Error from server (Forbidden): no' >&2; exit 1;;
'get applications.'*) echo 'items: [{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, operation: {sync: {}},
  spec: {source: {chart: web, helm: {releaseName: r, namespace: shop, values: "password: x"}}}, status: {health: {}}}]';;
)sh");
  const Snapshot taken = take_by_kubectl({});
  REQUIRE(taken.objects.size() == 2);
  CHECK(taken.objects[0]["spec"]["unlisted"].empty());
  CHECK(taken.objects[1] == yaml("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, "
                                 "spec: {source: {chart: web, helm: {releaseName: r, namespace: shop}}}}"));
  CHECK(taken.warnings == Strings{"appprojects.argoproj.io are not in the snapshot: this user may not list them"});
}

TEST_CASE("snapshot: policies whose API is down are recorded as unlisted") {
  const FakeKubectl kubectl(R"sh(
*/version) echo '{"gitVersion": "v1.34.2"}';;
api-resources*) echo 'customresourcedefinitions crd apiextensions.k8s.io/v1 false CustomResourceDefinition'; exit 1;;
'get customresourcedefinitions.'*) echo 'items: [{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: clusterpolicies.kyverno.io}, spec: {group: kyverno.io,
  names: {plural: clusterpolicies, kind: ClusterPolicy}, versions: [{name: v1, served: true}]}}]';;
)sh");
  const Snapshot taken = take_by_kubectl({});
  CHECK(taken.objects.at(0)["spec"]["unlisted"] == yaml("[clusterpolicies.kyverno.io]"));
  CHECK(taken.warnings == Strings{"clusterpolicies.kyverno.io are not in the snapshot: their API does not answer"});
}

TEST_CASE("snapshot: --kind refuses Secrets and unknown kinds") {
  const FakeKubectl kubectl(kSmallCluster);
  CHECK(error_of([] { take_by_kubectl({"Secret"}); }) == "--kind: a snapshot never holds Secrets");
  CHECK(error_of([] { take_by_kubectl({"widgets"}); }) ==
        R"(--kind: the cluster does not list "widgets"; see kubectl api-resources)");
}

TEST_CASE("snapshot: the probe finds the default level and the exempt namespaces") {
  const FakeKubectl kubectl(R"sh(
*=shop*) echo 'violates PodSecurity "baseline:v1.30"' >&2; exit 1;;
*=exempt*) echo '{"spec": {"hostPID": true}}';;
*=closed*) echo 'forbidden' >&2; exit 1;;
)sh");
  Json::array_t namespaces;
  for (const char* name : {"shop", "exempt", "closed"}) {
    namespaces.push_back(yaml(concat("{kind: Namespace, metadata: {name: ", name, "}, status: {phase: Active}}")));
  }
  Strings warnings;
  const Json found = probe_pod_security(Kubectl(), namespaces, warnings);
  CHECK(found["defaults"] == yaml("{enforce: baseline, enforce-version: v1.30}"));
  CHECK(found["exemptions"] == yaml("{namespaces: [exempt]}"));
  CHECK(warnings == Strings{"could not probe namespace closed: forbidden"});
}

TEST_CASE("snapshot: lookups are found in parameters, contexts and CEL, with the names that they spell out") {
  const Json binding = yaml(R"({apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding,
    spec: {policyName: p, paramRef: {name: small, namespace: ops}}})");
  const Json policy = yaml(R"yaml(
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  paramKind: {apiVersion: example.com/v1, kind: Limits}
  context:
    - configMap: {name: "{{ request.name }}"}
    - apiCall: {urlPath: "/apis/apps/v1/namespaces/{{ a/b }}/deployments/web"}
    - apiCall: {urlPath: /api/v1/pods, method: POST}
  variables:
    - expression: resource.List("batch/v1", "jobs", "a")
    - expression: resource.get('v1', 'configmaps', f('(', [1, 2]), 'one').data
    - expression: resource.get('v1', 'configmaps', 'ops', 'a' + object.kind + 'b')
    - expression: resource.get(resource.toGVR('apps/v1', 'DaemonSet'), 'ops', 'two')
    - expression: resource.Get(variables.type, 'ops', 'three')
)yaml");
  Strings found;
  for (const Lookup& lookup : lookups_of(policy, {&binding})) {
    found.push_back(concat(lookup.group, '/', lookup.resource, '/', lookup.namespace_name, '/', lookup.name));
  }
  CHECK(found == Strings{"example.com/Limits/ops/small", "/configmaps/default/", "apps/deployments//web",
                         "batch/jobs/a/", "/configmaps//one", "/configmaps/ops/", "apps/DaemonSet/ops/two",
                         "///three"});
}

TEST_CASE("snapshot: it holds GlobalContextEntries with their data, role bindings on demand, and one named ConfigMap") {
  const auto names_with = [](std::string_view filter) {
    const FakeKubectl kubectl(concat(R"sh(
*/version) echo '{"gitVersion": "v1.34.2"}';;
api-resources*) printf '%s\n' 'configmaps cm v1 true ConfigMap' 'services v1 true Service' \
  'clusterpolicies cpol kyverno.io/v1 false ClusterPolicy' 'globalcontextentries kyverno.io/v2 false GlobalContextEntry' \
  'rolebindings rbac.authorization.k8s.io/v1 true RoleBinding';;
'get configmaps.'*) echo 'items: [{metadata: {name: limits, namespace: a}}, {metadata: {name: limits, namespace: b}}]';;
'get services.'*) echo 'items: [{metadata: {name: web, namespace: a}}, {metadata: {name: api, namespace: b}}]';;
'get rolebindings.'*) echo 'items: [{metadata: {name: admins, namespace: a}}]';;
'get globalcontextentries.'*) echo 'items: [{apiVersion: kyverno.io/v2, kind: GlobalContextEntry, metadata: {name: entry},
  spec: {kubernetesResource: {version: v1, resource: services, namespace: b}}}]';;
'get clusterpolicies.'*) echo 'items: [{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec:
  {rules: [{context: [{configMap: {name: limits, namespace: a}}], exclude: )sh",
                                     filter, "}]}}]';;\n"));
    Strings names;
    for (const Json& object : take_by_kubectl({}).objects) {
      names.push_back(concat(namespace_of(object), '/', name_of(object)));
    }
    return join(names, " ");
  };
  CHECK(names_with("{}") == "/cluster /p a/limits /entry b/api");
  CHECK(names_with("{any: [{clusterRoles: [admin]}]}") == "/cluster /p a/limits /entry a/admins b/api");
}

TEST_CASE("snapshot: one that could not list policies is worth a warning") {
  const auto warnings_for = [](const Strings& unlisted) {
    return unlisted_policy_warnings({{make_snapshot_record("v1.34.2", unlisted), {"facts.yaml", 2}}});
  };
  CHECK(warnings_for({"nodes"}).empty());
  CHECK(warnings_for({"clusterpolicies.kyverno.io", "nodes"}) ==
        Strings{"facts.yaml:2: this snapshot could not list clusterpolicies.kyverno.io, so the cluster may have "
                "policies that were not evaluated; take it again with the right to list them"});
}

TEST_CASE("snapshot: what changes by itself is left out") {
  CHECK(stripped(yaml(R"(
apiVersion: v1
kind: Node
metadata: {name: a, uid: b, resourceVersion: "3", managedFields: [{manager: kubelet}]}
spec: {taints: [{key: node.kubernetes.io/not-ready}, {key: pool, timeAdded: today}]}
status: {allocatable: {cpu: 2}, conditions: []}
)")) == yaml("{apiVersion: v1, kind: Node, metadata: {name: a}, spec: {taints: [{key: pool}]}, status: {allocatable: "
             "{cpu: 2}}}"));
  CHECK(stripped(yaml(R"(
apiVersion: v1
kind: Namespace
metadata: {managedFields: [{manager: argocd, time: today}, {manager: kube, subresource: status}]}
)"))["metadata"] == yaml("{managedFields: [{manager: argocd}]}"));
}

}  // namespace rendergate::snapshot
