"""Manifests that are hard to pass on unchanged, and ways to see whether they were."""

import json
from typing import Any

from support.programs import ROOT, need, run

TRICKY = ROOT / "tests/e2e/charts/tricky"


def as_kubernetes_reads(manifests: str) -> list[str]:
    """Each object as canonical JSON. kubectl does the reading, because PyYAML types some scalars differently."""
    need("kubectl")
    command = ["kubectl", "patch", "--local", "--filename=-", "--type=json", "--patch=[]", "--output=json"]
    text, objects = run(*command, stdin=manifests).exits(0).out, []
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        objects.append(json.dumps(value, sort_keys=True, indent=1))
        text = text[end:]
    return sorted(objects)


def policy_for_all_kinds(name: str, **action: Any) -> Any:
    rule = {"name": "rule", "match": {"any": [{"resources": {"kinds": ["*"]}}]}, **action}
    spec = {"validationFailureAction": "Enforce", "rules": [rule]}
    return {"apiVersion": "kyverno.io/v1", "kind": "ClusterPolicy", "metadata": {"name": name}, "spec": spec}


_ANNOTATED = {
    "key": "{{ contains(keys(request.object.metadata), 'annotations') }}",
    "operator": "Equals",
    "value": True,
}
NO_ANNOTATIONS = policy_for_all_kinds("no-annotations", validate={"deny": {"conditions": {"all": [_ANNOTATED]}}})
REPLACE_ANNOTATIONS = policy_for_all_kinds(
    "replace-annotations",
    mutate={"patchesJson6902": json.dumps([{"op": "add", "path": "/metadata/annotations", "value": {"team": "a"}}])},
)
