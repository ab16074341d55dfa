"""Condition operators and podSecurity exclusions must give what the real Kyverno CLI gives."""

import random

from support.kyverno import differences, policy, statuses

SCALARS = [None, True, 0, 3, 1.5, 3600, 1000000, "", "0", "3", "1.50", "a", "a*", "true", "1h", "60m", "1Gi", "1.2.3"]
LISTS = [[], ["a"], ["a", "b"], ["*"], ["3", "7"]]
SETS = [*LISTS, [3, True], [1000000], "1-5", "1Mi-2Gi", '["a", "3"]', "[3]", "a", "*", "3", "", 3, True, None]


def conditions(operators, keys, values):
    """Each key is an object, and each operator and value a policy. Kyverno lints literals, so values are variables."""
    policies = []
    for operator in operators:
        for i in range(len(values)):
            condition = {
                "key": "{{request.object.spec.key}}",
                "operator": operator,
                "value": f"{{{{request.object.spec.values[{i}]}}}}",
            }
            rule = {"validate": {"deny": {"conditions": {"all": [condition]}}}}
            policies.append(policy(f"{operator.lower()}-{i}", rule, kinds=["Sample"]))
    objects = [
        {
            "apiVersion": "example.com/v1",
            "kind": "Sample",
            "metadata": {"name": f"o{i}", "namespace": "shop"},
            "spec": {"key": key, "values": values},
        }
        for i, key in enumerate(keys)
    ]
    return policies, objects


def assert_same(folder, policies, objects):
    wanted, found = statuses(folder, policies, objects)
    assert len(wanted) == len(policies) * len(objects)
    assert differences(wanted, found) == {}


def test_comparisons(tmp_path):
    operators = ["Equals", "NotEquals", "GreaterThanOrEquals", "DurationLessThan"]
    operands = [*SCALARS, "1.10.0", ["a"]]
    assert_same(tmp_path, *conditions(operators, operands, operands))


def test_sets(tmp_path):
    operators = ["In", "NotIn", "AnyIn", "AllIn", "AnyNotIn", "AllNotIn"]
    assert_same(tmp_path, *conditions(operators, [None, True, 3, 1000000, "", "a", "*", "1Gi", *LISTS], SETS))


CONFINED = {
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "runAsNonRoot": True,
    "seccompProfile": {"type": "RuntimeDefault"},
}
APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/a"

# A control, a field of the security context, what to put there, the field that an exclusion names, and a value.
CONTAINER_BREACHES = [
    ("Privileged Containers", "privileged", True, "privileged", "true"),
    ("Capabilities", "capabilities", {"drop": ["ALL"], "add": ["CHOWN", "NET_RAW"]}, "capabilities.add", "NET_*"),
    ("Capabilities", "capabilities", {"drop": ["KILL"]}, "capabilities.drop", "KILL"),
    ("Privilege Escalation", "allowPrivilegeEscalation", None, "allowPrivilegeEscalation", "nil"),
    ("Running as Non-root", "runAsNonRoot", None, "runAsNonRoot", "false"),
    ("Running as Non-root", "runAsNonRoot", False, "runAsNonRoot", "false"),
    ("Running as Non-root user", "runAsUser", 0, "runAsUser", "0"),
    ("Seccomp", "seccompProfile", None, "seccompProfile.type", "Unconfined"),
    ("Seccomp", "seccompProfile", {"type": "Unconfined"}, "seccompProfile.type", "Unconfined"),
    ("SELinux", "seLinuxOptions", {"role": "r"}, "seLinuxOptions.role", "r"),
]
POD_BREACHES = [
    ("Host Namespaces", {"hostPID": True}, "spec.hostPID", "true"),
    ("HostPath Volumes", {"volumes": [{"name": "v", "hostPath": {"path": "/var"}}]}, "spec.volumes[*].hostPath", "/v*"),
    ("Volume Types", {"volumes": [{"name": "v", "nfs": {"path": "/", "server": "s"}}]}, "spec.volumes[*].nfs", "s"),
    ("Running as Non-root", {"securityContext": {"runAsNonRoot": False}}, "spec.securityContext.runAsNonRoot", "false"),
    ("Sysctls", {"securityContext": {"sysctls": [{"name": "x"}]}}, "spec.securityContext.sysctls[*].name", "x"),
    ("Seccomp", {}, "spec.containers[*].securityContext.seccompProfile.type", "x"),
    ("AppArmor", {}, f"metadata.annotations[{APP_ARMOR}]", "unconfined"),
]


def pod(name, contexts=({},), annotations=None, **spec):
    containers = [
        {"name": image, "image": image, "securityContext": {k: v for k, v in (CONFINED | own).items() if v is not None}}
        for image, own in zip("ab", contexts, strict=False)
    ]
    metadata = {"name": name, "namespace": "shop", "annotations": annotations or {}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": containers, **spec}}


def test_pod_security_exclusions(tmp_path):
    rng = random.Random(1)
    objects = [pod("app-armor", annotations={APP_ARMOR: "unconfined"})]
    objects.append(pod("mixed", [{"runAsNonRoot": False}, {"runAsNonRoot": None}]))
    objects.append(pod("profiles", [{"seccompProfile": {"type": "Unconfined"}}, {"seccompProfile": None}]))
    objects.append(pod("inherited", [{"runAsNonRoot": None}], securityContext={"runAsNonRoot": False}))
    selections = []
    for i, (control, key, breach, field, value) in enumerate(CONTAINER_BREACHES):
        objects += [pod(f"one{i}", [{key: breach}]), pod(f"two{i}", [{key: breach}] * 2)]
        selection = {"controlName": control, "images": [rng.choice("a*")]}
        selections.append((selection, f"spec.containers[*].securityContext.{field}", value))
    for i, (control, spec, field, value) in enumerate(POD_BREACHES):
        objects.append(pod(f"pod{i}", **spec))
        selections.append(({"controlName": control}, field, value))
    rules = [{"level": "restricted", "version": "v1.19"}, {"level": "baseline"}, {"level": "privileged"}]
    for selection, field, value in selections:
        for more in ({}, *({"restrictedField": field, "values": [each]} for each in (value, "other"))):
            level = "baseline" if selection["controlName"] == "HostPath Volumes" and more else "restricted"
            rules.append({"level": level, "version": "latest", "exclude": [selection | more]})
    policies = [policy(f"p{i}", {"validate": {"podSecurity": rule}}, kinds=["Pod"]) for i, rule in enumerate(rules)]
    assert_same(tmp_path, policies, objects)
