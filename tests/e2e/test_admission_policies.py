"""A ValidatingAdmissionPolicy must pass, fail or err in the gate as it does in a real API server."""

import json
import re

from support.cluster import local_cluster
from support.programs import gate, wait_for

CONTAINER = {"name": "a", "image": "a", "tty": False, "args": [], "resources": {"limits": {"cpu": 0.5}}}
POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "p", "namespace": "default", "labels": {"a-b": "x"}},
    "spec": {"hostPID": False, "automountServiceAccountToken": False, "containers": [CONTAINER]},
}
EXPRESSIONS = [
    "false",
    "object.spec.hostPID == false",
    "object.spec.automountServiceAccountToken == false",
    "has(object.spec.containers[0].args)",
    "object.spec.containers[0].imagePullPolicy == 'Always'",
    "object.spec.containers[0].resources.requests.cpu == '500m'",
    "quantity(object.spec.containers[0].resources.limits.cpu).isLessThan(quantity('1'))",
    "size(object.spec.tolerations) == 2",
    "object.metadata.__namespace__ == 'default'",
    "object.metadata.namespace == 'default'",
    "object.metadata.labels.a__dash__b == 'x'",
    "has(object.metadata.annotations)",
    "has(object.metadata.uid) && has(object.metadata.creationTimestamp)",
    "object.status.phase == 'Pending' && object.status.qosClass == 'Burstable' && object.metadata.generation == 1",
    "has(object.spec.securityContext)",
    "oldObject == null",
    "has(oldObject.spec)",
    "!('a' in oldObject)",
    "oldObject.?spec.orValue(1) == 1",
    "request.subResource == ''",
    "request.name == 'p' && request.operation == 'CREATE' && request.kind.group == ''",
    "namespaceObject.metadata.labels['kubernetes.io/metadata.name'] == 'default'",
    "duration('1m1.5s').getMilliseconds() == 61500",
    "object.spec.containers.all(i, c, i == 0 && c.name == 'a')",
    "object.spec.terminationGracePeriodSeconds == 30.0",
]


def policy_and_binding(index, expression):
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
    specs = {
        "ValidatingAdmissionPolicy": {
            "matchConstraints": {"resourceRules": [rule]},
            "validations": [{"expression": expression, "message": "refused"}],
        },
        "ValidatingAdmissionPolicyBinding": {"policyName": f"p{index}", "validationActions": ["Warn"]},
    }
    common = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": f"p{index}"}}
    return [{**common, "kind": kind, "spec": spec} for kind, spec in specs.items()]


def test_verdicts_are_the_api_servers(tmp_path):
    # The last policy always fails, which shows that the server has loaded them all.
    expressions = [*EXPRESSIONS, "false"]
    items = [item for index, each in enumerate(expressions) for item in policy_and_binding(index, each)]
    policies = {"apiVersion": "v1", "kind": "List", "items": items}
    with local_cluster() as cluster:
        cluster.apply(policies)

        def warnings():
            said = cluster.kubectl("create", "--dry-run=server", "--filename=-", stdin=json.dumps(POD)).exits(0).err
            return said if f"binding 'p{len(EXPRESSIONS)}'" in said else None

        real = re.findall(r"with binding 'p(\d+)': (.*)", wait_for("the policies to be loaded", warnings))
    wanted = {expressions[int(index)]: "fail" if message == "refused" else "error" for index, message in real}

    (tmp_path / "policies.json").write_text(json.dumps(policies))
    options = ("--policies", tmp_path / "policies.json", "--format", "json")
    results = gate("check", "-", *options, stdin=json.dumps(POD)).exits(0).json()["results"]
    adverse = [result for result in results if result["check"] == "policy" and result["status"] != "warn"]
    assert {expressions[int(result["policy"][1:])]: result["status"] for result in adverse} == wanted
