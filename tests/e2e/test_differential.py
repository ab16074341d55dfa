"""Random workloads get the same verdict and the same Pod from the gate as from a real control plane.

DIFFERENTIAL_CASES sets how many.
"""

import json
import os
import re
from collections import Counter

from support.cluster import local_cluster
from support.programs import gate, wait_for
from support.workloads import cluster_objects, workload

CASES = int(os.environ.get("DIFFERENTIAL_CASES", "100"))
BATCH = 250

SHOW_POD = {
    "apiVersion": "kyverno.io/v1",
    "kind": "ClusterPolicy",
    "metadata": {"name": "show-pod", "annotations": {"pod-policies.kyverno.io/autogen-controllers": "none"}},
    "spec": {
        "validationFailureAction": "Audit",
        "rules": [
            {
                "name": "show-pod",
                "match": {"any": [{"resources": {"kinds": ["Pod"]}}]},
                "validate": {"message": "{{ to_string(request.object) }}", "deny": {}},
            }
        ],
    },
}


def stream(objects):
    return "\n---\n".join(json.dumps(each) for each in objects)


def prepare(cluster):
    """Creates the nodes and namespaces, and returns the facts as the server holds them."""
    objects = cluster_objects()
    cluster.kubectl("create", "--validate=false", "--filename=-", stdin=stream(objects)).exits(0)

    def facts():
        items = cluster.get("nodes,namespaces,limitranges,serviceaccounts,runtimeclasses", "--all-namespaces")["items"]
        defaults = sum(each["kind"] == "ServiceAccount" and each["metadata"]["name"] == "default" for each in items)
        return items if defaults == sum(each["kind"] == "Namespace" for each in items) else None

    return wait_for("the default service accounts", facts)


def observe(cluster, workloads):
    """What became of each workload, by name: (outcome, the reason, its Pod)."""
    names = {each["metadata"]["name"] for each in workloads}
    sent = cluster.kubectl("create", "--validate=false", "--output=name", "--filename=-", stdin=stream(workloads))
    seen = {}
    for name in names - {line.split("/")[1] for line in sent.out.split()}:
        reason = re.search(rf'"{name}" is (invalid|forbidden).*', sent.err)
        assert reason, sent.err
        seen[name] = ("refused", reason[0], None)

    def settled():
        for event in cluster.get("events", "-A", "--field-selector=reason=FailedCreate")["items"]:
            name = event["involvedObject"]["name"].split("-")[0]
            if name in names:
                seen.setdefault(name, ("no pod", event["message"], None))
        for pod in cluster.get("pods", "-A", f"--selector=case in ({','.join(names)})")["items"]:
            name = pod["metadata"]["labels"]["case"]
            if "nodeName" in pod["spec"]:
                seen[name] = ("runs", "", pod)
            for condition in pod["status"].get("conditions", []):
                if condition.get("reason") == "Unschedulable":
                    seen[name] = ("unschedulable", condition["message"], pod)
        return seen.keys() == names

    wait_for("a pod or a failure for every workload", settled)
    return seen


def predict(facts, workloads):
    """The gate's blocking messages, nodes and Pods, each by the workload's name."""
    options = ["--cluster", facts, "--cluster-complete", "--kube-version", "1.34", "--format", "json"]
    checked = gate("check", "-", *options, stdin=stream(workloads))
    assert checked.out, checked.err
    report = checked.json()
    denials, pods = {}, {}
    for result in report["results"]:
        name, message = result["resource"]["name"], result["message"]
        if result["blocking"]:
            denials.setdefault(name, []).append(message)
        elif result["policy"] == "show-pod":
            pods[name] = json.loads(message[message.index("{") :])
    return denials, {each["resource"]["name"]: each["nodes"] for each in report["placements"]}, pods


def fields(pod):
    """The Pod's leaves by path, without what is generated or is set after admission."""
    unstable = ("creationTimestamp", "resourceVersion", "managedFields")
    metadata = {key: value for key, value in pod["metadata"].items() if key not in unstable}
    spec = {key: value for key, value in pod["spec"].items() if key != "nodeName"}
    text = json.dumps({"metadata": metadata, "spec": spec, "qosClass": pod["status"]["qosClass"]})
    text = re.sub(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "UID", text)
    text = re.sub(r"kube-api-access-\w{5}", "kube-api-access-SUFFIX", text)
    if "generateName" in metadata:
        text = re.sub(rf'"{metadata["generateName"]}\w{{5}}"', f'"{metadata["generateName"]}SUFFIX"', text)
    if template_hash := metadata["labels"].get("pod-template-hash"):
        text = text.replace(template_hash, "HASH")
    return dict(leaves(json.loads(text), ""))


def leaves(value, path):
    if value and isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(child, f"{path}/{key}")
    else:
        yield path, value


def disagreements(observed, denials, nodes, pods):
    for name, (outcome, reason, pod) in sorted(observed.items()):
        if outcome != "runs" and name not in denials:
            yield f"{name}: false admit: {reason}"
        elif outcome == "runs" and name in denials:
            yield f"{name}: false denial: {denials[name]}"
        elif outcome == "runs" and pod["spec"]["nodeName"] not in nodes[name]:
            yield f"{name}: bound to {pod['spec']['nodeName']}, which is not in {nodes[name]}"
        if pod:
            real, projected = fields(pod), fields(pods[name])
            for path in sorted(real.keys() | projected.keys()):
                if real.get(path) != projected.get(path):
                    yield f"{name}: {path} is {real.get(path)!r}, projected as {projected.get(path)!r}"


def test_the_gate_agrees_with_a_real_control_plane(tmp_path):
    facts = tmp_path / "facts.yaml"
    outcomes = Counter()
    found = []
    with local_cluster("--controllers", "--scheduler") as cluster:
        facts.write_text(stream([*prepare(cluster), SHOW_POD]))
        for first in range(0, CASES, BATCH):
            workloads = [workload(seed) for seed in range(first, min(first + BATCH, CASES))]
            observed = observe(cluster, workloads)
            outcomes.update(outcome for outcome, _, _ in observed.values())
            found += disagreements(observed, *predict(facts, workloads))
            print(f"{outcomes.total()} workloads, {len(found)} disagreements: {dict(outcomes)}", flush=True)
    assert not found, "\n".join(found)
    assert outcomes.keys() == {"runs", "unschedulable", "no pod", "refused"}
