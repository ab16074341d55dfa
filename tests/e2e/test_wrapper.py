"""The binary under the names helm and kustomize, in front of the real programs."""

import os
import shutil

import pytest

from support.examples import APPS, PRE_PROD, config, pod_spec, tolerations
from support.files import write
from support.programs import BINARY, gate, need, run
from support.wrappers import path_with_wrappers

NOTES = APPS / "homelab/notes"
CHART = {"apiVersion": "v2", "name": "web", "version": "1.0.0"}


def pod(name, image="web:1", **metadata):
    spec = {"containers": [{"name": "web", "image": image}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, **metadata}, "spec": spec}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    need("helm", "kustomize")
    return path_with_wrappers(tmp_path_factory.mktemp("wrappers"))


@pytest.fixture
def wrapped(path):
    def call(*command, example="homelab", stdin="", **variables):
        env = {"PATH": path, "RENDERGATE_CONFIG": config(example), **variables}
        return run(*command, env=env, stdin=stdin, timeout=60)

    return call


@pytest.mark.parametrize(
    "command",
    [
        ("helm", "version"),
        ("helm", "show", "values", NOTES),
        ("helm", "template", "--help"),
        ("helm", "nonsense"),
        ("kustomize", "version"),
    ],
)
def test_other_subcommands_are_untouched_and_need_no_config(wrapped, command):
    assert wrapped(*command, RENDERGATE_CONFIG="/missing.yaml") == run(*command)


@pytest.mark.parametrize(
    ("words", "variables"),
    [
        (("template", NOTES, "--namespace", "pre-prod"), {}),
        (("-n", "pre-prod", "template", NOTES), {}),
        (("template", NOTES), {"HELM_NAMESPACE": "pre-prod"}),
    ],
)
def test_chart_is_mutated_for_its_namespace(wrapped, words, variables):
    (deployment,) = wrapped("helm", *words, example="node-groups", **variables).exits(0).objects().values()
    assert pod_spec(deployment)["tolerations"] == tolerations(PRE_PROD)


def test_denial_has_numbered_reasons_and_no_manifests(wrapped):
    denied = wrapped("helm", "template", NOTES, "--values", "-", stdin="image: {tag: latest}").exits(1)
    assert denied.out == ""
    summary, reason = denied.err.splitlines()
    assert summary.startswith("rendergate denied")
    assert reason.startswith("1. Deployment") and "disallow-latest-tag" in reason


def test_kube_version_comes_from_helms_arguments(wrapped, tmp_path):
    # Pod Security's baseline allows this sysctl from 1.29.
    tuned = pod("web")
    tuned["spec"]["securityContext"] = {"sysctls": [{"name": "net.ipv4.tcp_keepalive_time", "value": "60"}]}
    write(tmp_path, {"Chart.yaml": CHART, "templates/pod.yaml": tuned})
    wrapped("helm", "template", tmp_path, "--kube-version", "1.29.0", example="cni-installer").exits(0)
    wrapped("helm", "template", tmp_path, "--kube-version", "1.28.0", example="cni-installer").exits(1)


def test_test_hooks_are_left_out_and_an_empty_render_passes(wrapped, tmp_path):
    hook = pod("probe", "web:latest", annotations={"helm.sh/hook": "test"})
    write(tmp_path, {"Chart.yaml": CHART, "templates/probe.yaml": hook})
    assert wrapped("helm", "template", tmp_path).exits(0).out == ""


@pytest.mark.parametrize(
    "files",
    [
        {"Chart.yaml": {**CHART, "dependencies": [{"name": "db", "version": "1.0.0", "repository": "file://../db"}]}},
        {"Chart.yaml": CHART, "templates/a.yaml": '{{ fail (repeat 20000 "long ") }}'},
    ],
)
def test_the_tools_own_failure_is_passed_on(wrapped, tmp_path, files):
    write(tmp_path, files)
    assert wrapped("helm", "template", tmp_path).exits(1) == run("helm", "template", tmp_path)


def test_chart_inside_a_kustomization_is_judged_once_after_its_patches(wrapped, tmp_path):
    shutil.copytree(NOTES, tmp_path / "charts/notes")
    chart = {"name": "notes", "releaseName": "notes", "valuesInline": {"image": {"repository": "a", "tag": "latest"}}}
    write(tmp_path, {"kustomization.yaml": {"helmCharts": [chart]}})
    assert "disallow-latest-tag" in wrapped("kustomize", "build", tmp_path, "--enable-helm").exits(1).err
    write(tmp_path, {"kustomization.yaml": {"helmCharts": [chart], "images": [{"name": "a", "newTag": "1"}]}})
    built = wrapped("kustomize", "build", tmp_path, "--enable-helm").exits(0).objects()
    assert pod_spec(built["Deployment/notes"])["containers"][0]["image"] == "a:1"


def test_kustomization_is_judged_in_the_destination_namespace(wrapped, tmp_path):
    write(tmp_path, {"pod.yaml": pod("web"), "kustomization.yaml": {"resources": ["pod.yaml"]}})
    built = wrapped("kustomize", "build", tmp_path, example="node-groups", ARGOCD_APP_NAMESPACE="pre-prod").exits(0)
    assert built.objects()["Pod/web"]["spec"]["tolerations"] == tolerations(PRE_PROD)


def test_the_gate_itself_reaches_the_real_tool(path):
    env = {"PATH": path, "RENDERGATE_CONFIG": "/missing.yaml"}
    gate("render", NOTES, "--config", config("homelab"), env=env).exits(0)


@pytest.mark.parametrize("mark", ["1", "true", "1:0", f"{os.getpid()}:"], ids=["1", "true", "init", "parent"])
def test_a_written_mark_does_not_turn_the_gate_off(wrapped, mark):
    wrapped("helm", "template", NOTES, "--set", "image.tag=latest", RENDERGATE_PARENT=mark).exits(1)


@pytest.mark.parametrize("name", ["", "/missing.yaml", "rendergate.yaml"])
def test_missing_config_fails_closed(wrapped, name):
    failed = wrapped("helm", "template", NOTES, RENDERGATE_CONFIG=name).exits(2)
    assert failed.out == ""
    assert failed.err.startswith("rendergate could not judge this app")


@pytest.mark.parametrize(
    "command",
    [("helm", "template", NOTES, "--output-dir"), ("kustomize", "build", APPS / "cni-installer/plain", "-o")],
)
def test_writing_elsewhere_is_refused_by_name(wrapped, tmp_path, command):
    assert f"{command[0]} {command[-1]} would write" in wrapped(*command, tmp_path).exits(2).err
    assert not list(tmp_path.iterdir())


def test_wrappers_never_start_each_other_for_ever(path, tmp_path):
    (tmp_path / "helm").symlink_to(BINARY)
    only_wrappers = f"{tmp_path}:{tmp_path}:{path.split(':')[0]}"
    assert (
        "the real helm is not on PATH" in run("helm", "version", env={"PATH": only_wrappers}, timeout=20).exits(2).err
    )
    assert run("helm", "version", env={"PATH": f"{tmp_path}:{path}"}, timeout=20) == run("helm", "version")
