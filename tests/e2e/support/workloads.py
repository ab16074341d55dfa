"""Seeded random workloads, and the cluster that they are meant for.

No workload can crowd out another: a request is either tiny beside a node's allocatable or beyond it.
"""

from random import Random
from typing import Any

Object = dict[str, Any]

SMALL = {"cpu": "10000", "memory": "1Ti", "pods": "100000"}
LARGE = {"cpu": "1000M", "memory": "16Pi", "pods": "100000", "example.com/gpu": "1M"}
LEVELS = ["privileged", "baseline", "restricted"]
LIMITS: dict[str, list[Object]] = {
    "free": [],
    "defaults": [{"type": "Container", "default": {"cpu": "100m", "memory": "32Mi"}, "defaultRequest": {"cpu": "20m"}}],
    "bounds": [{"type": "Container", "min": {"cpu": "10m"}, "max": {"cpu": "200m", "memory": "64Mi"}}],
    "ratio": [{"type": "Container", "default": {"cpu": "100m"}, "maxLimitRequestRatio": {"cpu": "4"}}],
    "pod": [{"type": "Container", "default": {"cpu": "100m"}}, {"type": "Pod", "max": {"cpu": "250m"}}],
}
TOLERATIONS: list[Object] = [
    {"operator": "Exists"},
    {"key": "dedicated", "operator": "Exists"},
    {"key": "dedicated", "value": "batch"},
    {"key": "dedicated", "value": "batch", "effect": "NoExecute"},
    {"key": "dedicated", "operator": "Equal", "value": "gpu", "effect": "NoSchedule"},
    {"key": "spot", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 60},
    {"key": "node.kubernetes.io/not-ready", "operator": "Exists"},
]
EXPRESSIONS: list[Object] = [
    {"key": "pool", "operator": "In", "values": ["web", "gpu"]},
    {"key": "pool", "operator": "In", "values": ["batch"]},
    {"key": "pool", "operator": "NotIn", "values": ["web"]},
    {"key": "disk", "operator": "NotIn", "values": ["ssd"]},
    {"key": "disk", "operator": "Exists"},
    {"key": "disk", "operator": "DoesNotExist"},
    {"key": "generation", "operator": "Gt", "values": ["5"]},
    {"key": "generation", "operator": "Lt", "values": ["5"]},
]
CONTAINER_SECURITY: list[Object] = [
    {"privileged": True, "allowPrivilegeEscalation": True},
    {"allowPrivilegeEscalation": True},
    {"runAsUser": 0},
    {"runAsUser": 1000},
    {"runAsNonRoot": False},
    {"readOnlyRootFilesystem": True},
    {"capabilities": {"drop": ["ALL"], "add": ["NET_BIND_SERVICE"]}},
    {"capabilities": {"drop": ["ALL"], "add": ["CHOWN"]}},
    {"capabilities": {"add": ["NET_ADMIN"]}},
    {"seccompProfile": {"type": "Unconfined"}},
    {"appArmorProfile": {"type": "Unconfined"}},
    {"seLinuxOptions": {"type": "spc_t"}},
]
POD_FIELDS: list[Object] = [
    {"hostNetwork": True},
    {"hostPID": True},
    {"volumes": [{"name": "data", "hostPath": {"path": "/data"}}]},
    {"volumes": [{"name": "data", "emptyDir": {}}]},
    {"volumes": [{"name": "data", "configMap": {"name": "settings"}}]},
    {"securityContext": {"sysctls": [{"name": "kernel.msgmax", "value": "1"}]}},
    {"automountServiceAccountToken": False},
    {"serviceAccountName": "runner"},
    {"serviceAccountName": "absent"},
    {"priorityClassName": "absent"},
    {"runtimeClassName": "sandbox"},
    {"runtimeClassName": "absent"},
]
INVALID_POD_FIELDS: list[Object] = [
    {"tolerations": [{"key": "dedicated", "operator": "Exists", "value": "batch"}]},
    {"tolerations": [{"key": "dedicated", "effect": "Never"}]},
    {"tolerations": [{"key": "spot", "effect": "NoSchedule", "tolerationSeconds": 5}]},
    {"nodeSelector": {"not a key": "web"}},
]
INVALID_CONTAINER_FIELDS: list[Object] = [
    {"name": "Main"},
    {"resources": {"requests": {"cpu": "100m"}, "limits": {"cpu": "50m"}}},
    {"resources": {"requests": {"memory": "-1Mi"}}},
    {"resources": {"requests": {"example.com/gpu": "1"}}},
]


def _object(kind: str, metadata: Object, api_version: str = "v1", **fields: Any) -> Object:
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def _node(name: str, room: Object, labels: Object, *taints: tuple[str, str, str]) -> Object:
    return _object(
        "Node",
        {"name": name, "labels": {"kubernetes.io/hostname": name, **labels}},
        spec={"taints": [{"key": key, "value": value, "effect": effect} for key, value, effect in taints]},
        status={"allocatable": room, "capacity": room, "conditions": [{"type": "Ready", "status": "True"}]},
    )


def cluster_objects() -> list[Object]:
    """Nodes without kubelets, and a namespace for each pair of Pod Security level and limit range."""
    objects = [
        _node("web-1", SMALL, {"pool": "web", "generation": "4"}),
        _node("web-2", SMALL, {"pool": "web", "generation": "6", "disk": "ssd"}, ("old", "", "PreferNoSchedule")),
        _node("batch-1", LARGE, {"pool": "batch"}, ("dedicated", "batch", "NoSchedule"), ("spot", "", "NoExecute")),
        _node("gpu-1", LARGE, {"pool": "gpu", "generation": "7", "disk": "ssd"}, ("dedicated", "gpu", "NoSchedule")),
        _object(
            "RuntimeClass",
            {"name": "sandbox"},
            "node.k8s.io/v1",
            handler="sandbox",
            overhead={"podFixed": {"cpu": "10m"}},
            scheduling={"nodeSelector": {"pool": "gpu"}, "tolerations": [{"key": "dedicated", "value": "gpu"}]},
        ),
    ]
    for level in LEVELS:
        for name, limits in LIMITS.items():
            space = f"{level}-{name}"
            labels = {"pod-security.kubernetes.io/enforce": level}
            objects.append(_object("Namespace", {"name": space, "labels": labels}))
            objects.append(_object("ServiceAccount", {"name": "runner", "namespace": space}))
            if limits:
                objects.append(_object("LimitRange", {"name": name, "namespace": space}, spec={"limits": limits}))
    return objects


def _resources(random: Random) -> Object:
    resources: Object = {"requests": {}, "limits": {}}
    for name, sizes in (("cpu", ["5m", "20m", "0.05", "100m", "0.2", "300m"]), ("memory", ["8M", "0.03125Gi", "96Mi"])):
        for side, size in zip(resources, sorted(random.choices(range(len(sizes)), k=2)), strict=True):
            if random.random() < 0.35:
                resources[side][name] = sizes[size]
    if random.random() < 0.08:
        large = [{"cpu": "20000"}, {"memory": "2Ti"}, {"example.com/gpu": "1"}, {"cpu": "2G"}, {"example.com/tpu": "1"}]
        chosen = random.choice(large)
        resources["requests"].update(chosen)
        resources["limits"].update(chosen)
    return resources


def _container(random: Random, name: str, hardened: bool) -> Object:
    security: Object = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}} if hardened else {}
    if random.random() < 0.15:
        security.update(random.choice(CONTAINER_SECURITY))
    image = random.choice(["example.com/app:1", "example.com/app:latest", "app"])
    return {"name": name, "image": image, "securityContext": security, "resources": _resources(random)}


def _pod_spec(random: Random, hardened: bool) -> Object:
    spec: Object = {"containers": [_container(random, f"main-{n}", hardened) for n in range(random.choice([1, 1, 2]))]}
    spec["initContainers"] = [
        _container(random, f"init-{n}", hardened) | random.choice([{}, {"restartPolicy": "Always"}])
        for n in range(random.choice([0, 0, 0, 1, 2]))
    ]
    if hardened:
        spec["securityContext"] = {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}
    spec["tolerations"] = random.sample(TOLERATIONS, random.randrange(4))
    if random.random() < 0.25:
        spec["nodeSelector"] = random.choice([{"pool": "web"}, {"pool": "batch"}, {"pool": "gpu"}, {"disk": "ssd"}])
    if random.random() < 0.35:
        terms = [
            {"matchExpressions": random.sample(EXPRESSIONS, random.randint(1, 2))} for _ in range(random.randint(1, 2))
        ]
        required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
        spec["affinity"] = {"nodeAffinity": required}
    if random.random() < 0.3:
        spec.update(random.choice(POD_FIELDS))
    if random.random() < 0.03:
        spec.update(random.choice(INVALID_POD_FIELDS))
    if random.random() < 0.03:
        spec["containers"][0].update(random.choice(INVALID_CONTAINER_FIELDS))
    return spec


def workload(seed: int) -> Object:
    """The workload named `caseSEED`. Its pod has that name as its `case` label."""
    random = Random(seed)
    level = random.choice(LEVELS)
    labels = {"case": f"case{seed}"}
    space = f"{level}-{random.choice(['free', 'free', *LIMITS])}"
    metadata = {"name": labels["case"], "namespace": space, "labels": labels}
    spec = _pod_spec(random, hardened=random.random() < (0.9 if level == "restricted" else 0.3))
    template = {"metadata": {"labels": labels}, "spec": spec}
    kind = random.choice(["Pod", "Deployment", "Job"])
    if kind == "Pod":
        return _object(kind, metadata, spec=spec)
    if kind == "Deployment":
        return _object(kind, metadata, "apps/v1", spec={"selector": {"matchLabels": labels}, "template": template})
    spec["restartPolicy"] = random.choice(["Never", "OnFailure"])
    return _object(kind, metadata, "batch/v1", spec={"template": template})
