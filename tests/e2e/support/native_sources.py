"""Apps that use many source options, each written natively and as plugin parameters."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass
class Case:
    path: str
    names: list[str]
    native: dict[str, Any]
    values: dict[str, Any]

    @property
    def parameters(self) -> list[Any]:
        keys: dict[type, str] = {str: "string", list: "array", dict: "map"}
        return [{"name": name, keys[type(value)]: value} for name, value in self.values.items()]


def config_map(name: str) -> dict[str, Any]:
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}


FILES = {
    "shared.yaml": {"a": "shared"},
    "chart/Chart.yaml": {"apiVersion": "v2", "name": "chart", "version": "1.0.0"},
    "chart/values.schema.json": '{"required": ["absent"]}',
    "chart/note.txt": "a, b",
    "chart/crds/skipped.yaml": config_map("skipped"),
    "chart/templates/echo.yaml": """\
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  values: {{ toJson .Values | quote }}
  sees: {{ .Release.Namespace }} {{ .Capabilities.KubeVersion }} {{ .Capabilities.APIVersions.Has "a.example/v1" }}
""",
    "base/kustomization.yaml": {"resources": ["web.yaml"]},
    "base/web.yaml": """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
""",
    "extra/kustomization.yaml": {"kind": "Component", "resources": ["extra.yaml"]},
    "extra/extra.yaml": config_map("extra"),
    "overlay/kustomization.yaml": {"resources": ["../base"], "namePrefix": "replaced-"},
    "lib/word.libsonnet": "'lib'",
    "plain/left-out.yaml": config_map("left-out"),
    "plain/sub/kustomization.yaml": {"resources": ["deep/nested.yaml"], "namePrefix": "never-"},
    "plain/sub/deep/nested.yaml": config_map("nested"),
    "plain/sub/.hidden/hidden.yaml": config_map("hidden"),
    "plain/sub/draft.yaml": config_map("draft"),
    "plain/made.jsonnet": """\
function(c, d) {
  apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'made'},
  data: {all: '%s %d %s %d %s' % [std.extVar('a'), std.extVar('b'), c, d, import 'word.libsonnet']},
}
""",
}

APP = "$ARGOCD_APP_NAME"
VALUE_FILES = ["absent.yaml", "/shared.yaml"]
IMAGES = [f"web=example.com/web:{APP}"]
PATCHES = [{"target": {"kind": "Deployment"}, "patch": "- {op: add, path: /spec/minReadySeconds, value: 7}"}]

CASES = [
    Case(
        "chart",
        ["blue"],
        {
            "helm": {
                "valueFiles": VALUE_FILES,
                "ignoreMissingValueFiles": True,
                "parameters": [{"name": "count", "value": "1"}, {"name": "text", "value": "2", "forceString": True}],
                "fileParameters": [{"name": "note", "path": "note.txt"}],
                "releaseName": "blue",
                "namespace": "elsewhere",
                "skipCrds": True,
                "skipSchemaValidation": True,
                "kubeVersion": "v1.29.3-eks",
                "apiVersions": ["a.example/v1"],
            }
        },
        {
            "helm-value-files": VALUE_FILES,
            "helm-ignore-missing-value-files": "true",
            "helm-parameters": {"count": "1"},
            "helm-string-parameters": {"text": "2"},
            "helm-file-parameters": {"note": "note.txt"},
            "helm-release-name": "blue",
            "helm-namespace": "elsewhere",
            "helm-skip-crds": "true",
            "helm-skip-schema-validation": "true",
            "helm-kube-version": "v1.29.3-eks",
            "helm-api-versions": ["a.example/v1"],
        },
    ),
    Case(
        "overlay",
        ["a-extra-z", "a-web-z"],
        {
            "kustomize": {
                "namePrefix": "a-",
                "nameSuffix": "-z",
                "images": IMAGES,
                "replicas": [{"name": "web", "count": 0}],
                "commonLabels": {"team": APP},
                "labelWithoutSelector": True,
                "labelIncludeTemplates": True,
                "commonAnnotations": {"app": APP},
                "commonAnnotationsEnvsubst": True,
                "namespace": "default",
                "patches": PATCHES,
                "components": ["../extra", "../absent"],
                "ignoreMissingComponents": True,
            }
        },
        {
            "kustomize-name-prefix": "a-",
            "kustomize-name-suffix": "-z",
            "kustomize-images": IMAGES,
            "kustomize-replicas": {"web": "0"},
            "kustomize-common-labels": {"team": APP},
            "kustomize-label-without-selector": "true",
            "kustomize-label-include-templates": "true",
            "kustomize-common-annotations": {"app": APP},
            "kustomize-common-annotations-envsubst": "true",
            "kustomize-namespace": "default",
            "kustomize-patches": json.dumps(PATCHES),
            "kustomize-components": ["../extra", "../absent"],
            "kustomize-ignore-missing-components": "true",
        },
    ),
    Case(
        "plain",
        ["hidden", "made", "nested"],
        {
            "directory": {
                "recurse": True,
                "include": "{sub/*,*.jsonnet}",
                "exclude": "*draft*",
                "jsonnet": {
                    "extVars": [{"name": "a", "value": APP}, {"name": "b", "value": "1 + 2", "code": True}],
                    "tlas": [{"name": "c", "value": "x"}, {"name": "d", "value": "2 * 2", "code": True}],
                    "libs": ["lib"],
                },
            }
        },
        {
            "directory-recurse": "true",
            "directory-include": "{sub/*,*.jsonnet}",
            "directory-exclude": "*draft*",
            "jsonnet-ext-vars": {"a": APP},
            "jsonnet-ext-code": {"b": "1 + 2"},
            "jsonnet-tlas": {"c": "x"},
            "jsonnet-tla-code": {"d": "2 * 2"},
            "jsonnet-libs": ["lib"],
        },
    ),
]
