#include "engine/document/yaml_writer.h"
#include "engine/gate/write_back.h"
#include "engine/kube/api/defaults.h"
#include "engine/kube/pod/pod_admission.h"
#include "engine/kube/pod/projection.h"
#include "engine/patch/diff.h"
#include "engine/patch/json_patch.h"
#include "tests/support/arbitrary_manifests.h"
#include "tests/support/gate.h"

namespace rendergate {
namespace {

Documents arbitrary_render(const Strings& others) {
  Documents render = documents_of(arbitrary_few(4, kPodSurroundings));
  append_documents(render, documents_of(others));
  for (const std::string& name : arbitrary_few(2, {"a", "b"})) {
    render.push_back({arbitrary_workload(name)});
  }
  render.push_back({arbitrary_workload("a")});
  return render;
}

Json arbitrary_pod_edit() {
  return yaml("{op: " +
              arbitrary_one({"add, path: /metadata/labels/new, value: a",
                             "add, path: /metadata/annotations/new, value: a",
                             "add, path: /metadata/finalizers/-, value: example.com/a",
                             "add, path: /spec/nodeSelector/pool, value: a",
                             "add, path: /spec/securityContext/runAsUser, value: 1",
                             "add, path: /spec/dnsPolicy, value: Default",
                             "remove, path: /spec/hostPID",
                             "add, path: /spec/tolerations/-, value: {key: new}",
                             "add, path: /spec/tolerations/0, value: {key: pool, value: b}",
                             "replace, path: /spec/tolerations/0/value, value: c",
                             "remove, path: /spec/tolerations/0",
                             "replace, path: /spec/tolerations, value: [{key: only}]",
                             "add, path: /spec/volumes/-, value: {name: last, configMap: {name: c}}",
                             "add, path: /spec/volumes/0, value: {name: first, emptyDir: {}}",
                             "add, path: /spec/volumes/0/emptyDir/medium, value: Memory",
                             "add, path: /spec/containers/-, value: {name: last, image: 'a:1'}",
                             "add, path: /spec/containers/0, value: {name: first, image: 'a:1'}",
                             "add, path: /spec/initContainers/-, value: {name: init, image: 'a:1'}",
                             "remove, path: /spec/containers/1",
                             "move, from: /spec/containers/1, path: /spec/containers/0",
                             "replace, path: /spec/containers/0/image, value: 'mirror/app:1'",
                             "add, path: /spec/containers/0/args/0, value: b",
                             "remove, path: /spec/containers/0/args/0",
                             "add, path: /spec/containers/0/env/0, value: {name: A, value: c}",
                             "add, path: /spec/containers/0/env/-, value: {name: D, value: d}",
                             "replace, path: /spec/containers/0/env/1/value, value: d",
                             "remove, path: /spec/containers/0/env/0",
                             "add, path: /spec/containers/0/ports/1/name, value: dns",
                             "remove, path: /spec/containers/0/ports/0",
                             "add, path: /spec/containers/0/volumeMounts/-, value: {name: data, mountPath: /c}",
                             "add, path: /spec/containers/0/volumeMounts/0/subPath, value: a",
                             "add, path: /spec/containers/0/resources/requests/cpu, value: 100m",
                             "add, path: /spec/containers/0/resources/limits/memory, value: 2Gi"}) +
              "}");
}

// Leaves out what a template has no say in: where the cluster's own entries stand in a list, and LimitRanger's note.
Json comparable_pod(Json pod) {
  const auto as_set = [](Json& object, std::string_view key) {
    Json::array_t& items = ensure_list(ensure_field(object, key));
    std::ranges::sort(items, {}, [](const Json& item) { return to_json_text(item); });
    items.erase(std::unique(items.begin(), items.end()), items.end());
  };
  ensure_field(pod, "metadata", "annotations", "kubernetes.io/limit-ranger") = nullptr;
  as_set(pod["metadata"], "finalizers");
  as_set(pod["spec"], "tolerations");
  as_set(pod["spec"], "volumes");
  for (const char* list : {"containers", "initContainers"}) {
    for (Json& container : pod["spec"][list].writable_items()) {
      as_set(container, "volumeMounts");
      std::erase_if(ensure_list(container["env"]),
                    [](const Json& each) { return text_at(each, "name") == "JOB_COMPLETION_INDEX"; });
    }
  }
  // The controllers and the API server put their tolerations back.
  std::erase_if(ensure_list(pod["spec"]["tolerations"]),
                [](const Json& each) { return text_at(each, "key").starts_with("node.kubernetes.io/"); });
  return pod;
}

std::string arbitrary_node_group() {
  const std::string labels = arbitrary_one({"pool: a", "pool: a, zone: b"});
  const Strings taints = arbitrary_subset(
      {"{key: pool, value: a, effect: NoSchedule}", "{key: pool, value: a, effect: NoExecute}",
       "{key: box, effect: PreferNoSchedule}", "{key: node.kubernetes.io/not-ready, effect: NoExecute}"});
  return concat("{apiVersion: rendergate/v1, kind: NodeGroup, metadata: {name: g}, spec: {labels: {", labels, "}, ",
                flow_list("taints", taints), "match: {any: [{resources: {namespaces: [shop]}}]}}}");
}

Json arbitrary_placement() {
  const std::string terms = flow_list(
      "nodeSelectorTerms",
      arbitrary_few(3,
                    {"{matchExpressions: [{key: pool, operator: In, values: [a]}]}",
                     "{matchExpressions: [{key: pool, operator: In, values: [a, b]}, {key: zone, operator: Exists}]}",
                     "{matchExpressions: [{key: pool, operator: NotIn, values: [a]}]}",
                     "{matchFields: [{key: metadata.name, operator: In, values: [node]}]}", "{}"}));
  const std::string affinity =
      "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {" + terms + "}}}";
  return yaml(concat('{', arbitrary_one({"", "nodeSelector: {pool: a}, "}), terms.empty() ? "" : affinity, '}'));
}

// Each makes the verdict on one object depend on another.
Strings order_sensitive_policies() {
  return {one_rule_policy(
              "a", "Namespace",
              "mutate: {patchStrategicMerge: {metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}}"),
          one_rule_policy("b", "Namespace",
                          "generate: {apiVersion: v1, kind: ServiceAccount, name: robot, namespace: shop, data: {}}"),
          one_rule_policy("c", "LimitRange",
                          "mutate: {patchesJson6902: '[{op: add, path: /spec/limits/0/min, value: {cpu: 600m}}]'}"),
          one_rule_policy("d", "Pod",
                          "context: [{name: c, apiCall: {urlPath: /api/v1/namespaces/shop/serviceaccounts, jmesPath: "
                          "'length(items)'}}], mutate: {patchStrategicMerge: {spec: {hostIPC: '{{ c > `1` }}'}}}"),
          one_rule_policy("e", "Pod], namespaceSelector: {matchLabels: {team: a}}, names: ['*'",
                          "validate: {pattern: {spec: {X(hostIPC): null}}}")};
}

Strings admission_objects() {
  const std::string start =
      "{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: p}, kind: ValidatingAdmissionPolicy";
  const std::string policy =
      start +
      ", spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, matchConstraints: {resourceRules: "
      "[{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}, validations: [{expression: "
      "'size(object.spec.containers) <= int(params.data.most)'}]}}";
  const std::string binding = start +
                              "Binding, spec: {policyName: p, validationActions: [Deny], paramRef: {name: c, "
                              "namespace: shop, parameterNotFoundAction: Allow}}}";
  const std::string parameter =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: shop}, data: {most: '1'}}";
  return {policy, binding, parameter,
          arbitrary_one({policy, binding, parameter, replace_all(parameter, "'1'", "'2'")})};
}

// Of two objects with one name the last wins, as it does in the cluster, so those keep their order if they differ.
Documents arbitrary_order(Documents rest) {
  Documents ordered;
  while (!rest.empty()) {
    const Json& drawn = rest[arbitrary_below(rest.size())].value;
    const auto first = std::ranges::find_if(rest, [&](const Document& each) {
      return kind_of(each.value) == kind_of(drawn) && name_of(each.value) == name_of(drawn);
    });
    ordered.push_back(std::move(*first));
    rest.erase(first);
  }
  return ordered;
}

// All that does not name a place in the files.
std::string unordered_outcome(const Judgement& judgement) {
  std::multiset<std::string> lines;
  for (const Result& result : judgement.results) {
    const Finding& finding = result.finding;
    lines.insert(concat(result.resource.to_string(), ' ', to_string(finding.status), result.blocking ? "! " : " ",
                        finding.policy, '/', finding.rule, ' ', result.path));
  }
  for (const Document& document : judgement.documents) {
    lines.insert(to_json_text(document.value));
  }
  return join(lines, "\n");
}

}  // namespace

TEST_CASE("with no policies the output equals the input") {
  check_property(60, [] {
    const Documents render = arbitrary_render(arbitrary_subset(
        {"{apiVersion: v1, kind: Secret, metadata: {name: s, creationTimestamp: null}, stringData: {a: 'no'}, data: "
         "{}}",
         "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}]}, status: {}}",
         "{apiVersion: example.com/v1, kind: Other, metadata: {generateName: o-}, spec: [null, 0.5, '1e3', [], "
         "\"a\\n\"]}"}));
    const std::string input = to_yaml_stream(render);
    const Judgement judgement =
        judge_yaml({.facts = to_yaml_stream(documents_of(arbitrary_few(3, kPodSurroundings))), .manifests = input});
    RC_ASSERT(to_yaml_stream(judgement.documents) == input);
    RC_ASSERT(judgement.changes.empty());
  });
}

TEST_CASE("write-back followed by projection gives the mutated Pod") {
  std::set<Controller> changed_kinds;
  check_property(300, [&] {
    Cluster cluster;
    for (Document& fact : documents_of(arbitrary_few(3, kPodSurroundings))) {
      cluster.add(std::move(fact.value));
    }
    const Json workload = arbitrary_workload("w");
    const WorkloadKind kind = *workload_kind_of(workload);
    const Json before = project_pod(workload, kind, "shop", cluster);
    Json after = before;
    RC_LOG() << to_json_text(workload) << '\n';
    for (int edits = 1 + arbitrary_below(3); edits > 0; --edits) {
      const Json edit = arbitrary_pod_edit();
      try {
        after = apply_json_patch(after, Json::array({edit}), PatchDialect::kyverno);
        RC_LOG() << to_json_text(edit) << '\n';
      } catch (const PatchError&) {
      }
    }
    const WrittenBack written = write_back_pod(workload, kind, before, after);
    RC_ASSERT(written.refused.empty());
    RC_PRE(written.dropped.empty());
    // A RuntimeClass takes out the tolerations that another covers. No rule sees those, and they stay in the template.
    RC_PRE(!field(before, "spec", "nodeSelector").contains("box") ||
           items_at(kind.template_path.in(workload), "spec", "tolerations").size() < 2 ||
           field(before, "spec", "tolerations") == field(after, "spec", "tolerations"));
    // The API server defaults and admits again what a webhook has changed.
    Json expected = as_served(after, "shop");
    apply_pod_admission(expected, cluster, kFirstPod.suffix);
    const Json projected = project_pod(written.object, kind, "shop", cluster);
    RC_ASSERT(diff_as_yaml(comparable_pod(expected), comparable_pod(projected)) == "");
    if (written.object != workload) {
      changed_kinds.insert(kind.controller);
    }
  });
  CHECK(changed_kinds.size() == 9);
}

TEST_CASE("a NodeGroup is idempotent") {
  int changed = 0;
  check_property(100, [&] {
    const std::string group = arbitrary_node_group();
    const Gate gate({}, documents(group), documents_of(arbitrary_few(2, kPodSurroundings)));
    Json workload = arbitrary_workload("w");
    const FieldPath spec = workload_kind_of(workload)->template_path / "spec";
    set_fields(spec.ensure_in(workload), arbitrary_placement());
    RC_LOG() << group << '\n' << to_json_text(workload) << '\n';
    const Judgement once = judge_in("shop", gate, {{workload}});
    const Judgement twice = judge_in("shop", gate, once.documents);
    RC_ASSERT(to_yaml_stream(twice.documents) == to_yaml_stream(once.documents));
    RC_ASSERT(twice.denied() == once.denied());
    const Json::array_t& own = items_at(spec.in(workload), "tolerations");
    const Json::array_t& emitted = items_at(spec.in(once.documents.at(0).value), "tolerations");
    RC_ASSERT(std::ranges::mismatch(own, emitted).in1 == own.end());
    changed += once.changes.empty() ? 0 : 1;
  });
  CHECK(changed >= 50);
}

TEST_CASE("the order of documents never changes the verdict") {
  std::map<bool, int> verdicts;
  check_property(60, [&] {
    const Documents policies = documents(join(arbitrary_subset(order_sensitive_policies()), ""));
    const Documents facts = documents_of(arbitrary_few(2, kPodSurroundings));
    const Documents render = arbitrary_render(arbitrary_below(2) == 0 ? Strings() : admission_objects());
    const Settings settings{.cluster_complete = arbitrary_below(3) == 2};
    const Judgement first = judge_in("shop", Gate(settings, policies, facts), render);
    const Documents other_policies = arbitrary_order(policies);
    const Documents other_facts = arbitrary_order(facts);
    const Documents other_render = arbitrary_order(render);
    RC_LOG() << to_yaml_stream(policies) << "=== facts\n"
             << to_yaml_stream(facts) << "=== render\n"
             << to_yaml_stream(other_render);
    const Judgement second = judge_in("shop", Gate(settings, other_policies, other_facts), other_render);
    RC_ASSERT(unordered_outcome(first) == unordered_outcome(second));
    ++verdicts[first.denied()];
  });
  CHECK(verdicts[true] >= 10);
  CHECK(verdicts[false] >= 10);
}

}  // namespace rendergate
