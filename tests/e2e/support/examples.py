"""What the examples are expected to give."""

from pathlib import Path
from typing import Any

from support.programs import EXAMPLES

APPS = EXAMPLES / "apps"

PRE_PROD = {"dedicated-asg-4-ns": "pre-prod"}
MTYPE = {**PRE_PROD, "dedicated-node-type": "mtype"}
SPOT_TOLERATION = {"key": "spot", "operator": "Exists", "effect": "NoSchedule"}


def config(example: str) -> Path:
    return EXAMPLES / example / "rendergate.yaml"


def tolerations(group: dict[str, str]) -> list[Any]:
    return [{"key": key, "operator": "Equal", "value": value, "effect": "NoSchedule"} for key, value in group.items()]


def affinity(group: dict[str, str]) -> Any:
    term = {"matchExpressions": [{"key": key, "operator": "In", "values": [value]} for key, value in group.items()]}
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}}


def pod_spec(workload: Any) -> Any:
    return workload["spec"].get("jobTemplate", workload)["spec"]["template"]["spec"]


def blocking(report: Any, key: str) -> set[str]:
    """The values of one key among the blocking results of a JSON report."""
    return {result[key] for result in report["results"] if result["blocking"]}
