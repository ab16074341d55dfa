"""Files give the same result however an editor saved them."""

import codecs
import re

import pytest
import yaml

from support.files import write
from support.programs import gate, need
from support.stage import CHART, REPOSITORY, application, application_set, config_map, flux_objects, manifest

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "BOM, CRLF and ---": lambda text: codecs.BOM_UTF8 + f"---\n{text}".replace("\n", "\r\n").encode(),
    "UTF-16 LE with CRLF": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "comment above ---": lambda text: f"# Café\n\n---\n{text}".encode(),
}


def pod(name, **spec):
    return manifest("v1", "Pod", name, "shop", spec={"containers": [{"name": "web", "image": "web:1"}], **spec})


def policy(name, **rule):
    rules = [{"name": "rule", "match": {"resources": {"kinds": ["Pod"]}}, **rule}]
    return manifest("kyverno.io/v1", "Policy", name, "shop", spec={"rules": rules})


NAMESPACE = {"name": "shop", "labels": {"pod-security.kubernetes.io/enforce": "baseline"}}
RULES = {
    "config.yaml": [{"policies": ["policies"], "cluster": "facts.yaml", "kubeVersion": "1.30"}],
    "policies/all.yaml": [
        policy("note", mutate={"patchStrategicMerge": {"metadata": {"annotations": {"note": "café\nopen\n"}}}}),
        policy("team", validate={"message": "Name a team.", "pattern": {"metadata": {"labels": {"team": "?*"}}}}),
    ],
    "facts.yaml": [config_map("first"), {"apiVersion": "v1", "kind": "Namespace", "metadata": NAMESPACE}],
}
ECHO = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: echo}\ndata: {{ toJson .Values }}\n"
FOLLOW = ["check", "--follow", "root.yaml", f"--source={REPOSITORY}=.", "--format=json", "--explain"]
GIT_FILES = {"git": {"repoURL": REPOSITORY, "files": [{"path": "set/*.yaml"}]}}
SUITE = {
    "policies": ["policies/all.yaml"],
    "resources": ["pods.yaml"],
    "variables": "values.yaml",
    "results": [{"policy": "team", "rule": "rule", "kind": "Pod", "resources": ["a", "b"], "result": "fail"}],
}

# The arguments, the files, the exit code, and a word that shows that the files were read.
CASES = {
    "admitted": (["render", "app"], {"app/all.yaml": [config_map("a", text="one\ntwo\n"), pod("b")]}, 0, "café"),
    "denied": (["check", "app/all.yaml"], {"app/all.yaml": [pod("a"), pod("b", hostPID=True)]}, 1, "hostPID"),
    "ApplicationSet": (
        FOLLOW,
        {
            "root.yaml": [application_set("set", GIT_FILES, "{{name}}", path="app")],
            "set/a.yaml": [{"name": "from-a-file"}],
            "app/.argocd-source.yaml": [{"directory": {"recurse": True}}],
            "app/below/all.yaml": [pod("a"), pod("b", hostPID=True)],
        },
        1,
        "from-a-file",
    ),
    "Flux": (
        FOLLOW,
        {
            "root.yaml": flux_objects("Kustomization", path="app", postBuild={"substitute": {"name": "filled"}}),
            "app/kustomization.yaml": [{"resources": ["a.yaml", "b.yaml"]}],
            "app/a.yaml": [pod("a")],
            "app/b.yaml": [pod("${name}", hostPID=True)],
        },
        1,
        "filled",
    ),
    "values of a HelmRelease": (
        FOLLOW,
        {
            "root.yaml": flux_objects("HelmRelease", chart={"chart": "chart", "valuesFiles": ["values.yaml"]}),
            "values.yaml": [{"a": "café", "b": "one\ntwo\n"}],
        },
        0,
        "café",
    ),
    "values of an Application": (
        FOLLOW,
        {
            "root.yaml": [application("web", path="chart", helm={"valueFiles": ["/values.yaml"]})],
            "values.yaml": [{"a": "café", "b": "one\ntwo\n"}],
        },
        0,
        "café",
    ),
    "values": (["render", "chart", "--values=values.yaml"], {"values.yaml": [{"a": "café", "b": "1\n2\n"}]}, 0, "café"),
    "test suite": (
        ["test", "."],
        {
            "kyverno-test.yaml": [{"apiVersion": "cli.kyverno.io/v1alpha1", "kind": "Test", **SUITE}],
            "values.yaml": [{"apiVersion": "cli.kyverno.io/v1alpha1", "kind": "Values", "globalValues": {"a": "b"}}],
            "pods.yaml": [pod("a"), pod("b")],
        },
        0,
        "2",
    ),
}


class BlockDumper(yaml.SafeDumper):
    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def result_of(case, folder, save):
    """The outcome, without the line numbers that a comment moves."""
    arguments, files, _, _ = CASES[case]
    contents = {
        name: save(yaml.dump_all(documents, Dumper=BlockDumper, allow_unicode=True))
        for name, documents in (RULES | files).items()
    }
    chart = {"chart/Chart.yaml": yaml.dump(CHART).encode(), "chart/templates/echo.yaml": ECHO.encode()}
    for name, content in (contents | chart).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    done = gate(*arguments, cwd=folder, env={"RENDERGATE_CONFIG": "config.yaml"})
    return done.code, re.sub(r'(yaml:|line |"line": )\d+', r"\1", done.out + done.err)


@pytest.mark.parametrize("case", CASES)
def test_the_result_is_that_of_clean_files(tmp_path, case):
    need("helm", "kustomize")
    code, text = result_of(case, tmp_path, str.encode)
    assert code == CASES[case][2] and CASES[case][3] in text, text
    results = {name: result_of(case, tmp_path, save) for name, save in SAVED.items()}
    assert {name: result for name, result in results.items() if result != (code, text)} == {}


@pytest.mark.parametrize(
    "save", [SAVED["UTF-16 BE"], lambda text: text.replace("\n", "\r").encode()], ids=["UTF-16", "CR"]
)
def test_a_file_that_kustomize_would_cut_short_is_refused(tmp_path, save):
    write(tmp_path, {"root.yaml": flux_objects("Kustomization", path="app"), "app/all.yaml": ""})
    (tmp_path / "app/all.yaml").write_bytes(save(yaml.dump_all([pod("a"), pod("b")])))
    assert "app/all.yaml: kustomize would drop all but its first document" in gate(*FOLLOW, cwd=tmp_path).exits(2).out
