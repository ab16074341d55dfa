"""Runs the gate and the real Kyverno CLI on the same policies and objects."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from .programs import gate, need, run

Object = dict[str, Any]


def policy(name: str, rule: Object, **resources: Any) -> Object:
    """A ClusterPolicy of one rule, which matches `resources` unless it has a match of its own."""
    metadata = {"name": name, "annotations": {"pod-policies.kyverno.io/autogen-controllers": "none"}}
    rules = [{"name": "rule", "match": {"any": [{"resources": resources}]}, **rule}]
    spec = {"background": False, "rules": rules}
    return {"apiVersion": "kyverno.io/v1", "kind": "ClusterPolicy", "metadata": metadata, "spec": spec}


def lay_out(folder: Path, policies: list[Object], objects: list[Object]) -> None:
    need("kyverno")
    for name, documents in (("policies.yaml", policies), ("objects.yaml", objects)):
        (folder / name).write_text("\n---\n".join(map(json.dumps, documents)).join(["---\n", "\n"]))


def statuses(folder: Path, policies: list[Object], objects: list[Object]) -> tuple[Object, Object]:
    """What Kyverno and the gate say of each "policy object" that matched."""
    lay_out(folder, policies, objects)
    theirs = run("kyverno", "apply", "policies.yaml", "-r", "objects.yaml", "-p", "--output-format", "json", cwd=folder)
    assert '"results"' in theirs.out, theirs.out + theirs.err
    report = json.loads(next(line for line in theirs.out.splitlines() if line.startswith("{")))
    wanted = {f"{r['policy']} {r['resources'][0]['name']}": r["result"] for r in report["results"]}
    ours = gate("check", "objects.yaml", "--policies", "policies.yaml", "--explain", "--format", "json", cwd=folder)
    assert ours.code in (0, 1), ours.err
    found = {
        f"{r['policy']} {r['resource']['name']}": r["status"]
        for r in ours.json()["results"]
        if r["check"] == "policy" and r["status"] != "warn" and not r["message"].startswith(("not matched", "excluded"))
    }
    # Kyverno leaves out the policies that it refuses to load, and numbers them.
    refused = set(re.findall(r"^\d+\. (\S+)$", theirs.out, re.MULTILINE))
    return wanted, {key: status for key, status in found.items() if key.split()[0] not in refused}


def mutations(folder: Path, policies: list[Object], objects: list[Object]) -> tuple[Object, Object]:
    """Each object by name, as Kyverno and the gate leave it. A patch that fails leaves it as it was."""
    lay_out(folder, policies, objects)
    (folder / "out").mkdir()
    run("kyverno", "apply", "policies.yaml", "-r", "objects.yaml", "-o", "out", "--continue-on-fail", cwd=folder)
    theirs = [item for file in (folder / "out").iterdir() for item in yaml.safe_load_all(file.read_text()) if item]
    lenient = [{**each, "spec": {**each["spec"], "failurePolicy": "Ignore"}} for each in policies]
    lay_out(folder, lenient, objects)
    ours = gate("render", "objects.yaml", "--policies", "policies.yaml", "--output", "json", cwd=folder).exits(0)
    return (
        {item["metadata"]["name"]: item for item in objects + theirs},
        {item["metadata"]["name"]: item for item in ours.json()["items"]},
    )


def differences(wanted: Object, found: Object) -> Object:
    keys = sorted(wanted.keys() | found.keys())
    return {
        key: {"kyverno": wanted.get(key), "gate": found.get(key)} for key in keys if wanted.get(key) != found.get(key)
    }
