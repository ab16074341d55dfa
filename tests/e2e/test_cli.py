"""The command line as a black box: its input, its renderers and its exit codes."""

import subprocess

import pytest

from support.examples import APPS, config
from support.files import write
from support.programs import BINARY, gate, need

CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"
MARKERS = {"helm": "Chart.yaml", "kustomize": "kustomization.yaml"}


@pytest.mark.parametrize("command", [[], ["render"], ["check"], ["test"], ["argocd", "generate"]], ids=" ".join)
def test_help_has_examples(command):
    assert "example" in gate(*command, "--help").exits(0).out.lower()


@pytest.mark.parametrize("arguments", [["rendre"], ["render", "--polices", "x"], ["check", "--format", "xml"]])
def test_bad_usage_is_exit_2(arguments):
    failed = gate(*arguments, cwd=APPS / "node-groups").exits(2)
    assert failed.out == ""
    assert failed.err


@pytest.mark.parametrize("path", [".", "settings.yaml", "-"])
def test_plain_manifests_need_no_other_program(tmp_path, path):
    write(tmp_path, {"settings.yaml": CONFIG_MAP})
    rendered = gate("render", path, cwd=tmp_path, stdin=CONFIG_MAP, env={"PATH": ""}).exits(0)
    assert list(rendered.objects()) == ["ConfigMap/settings"]


def test_denial_prints_no_manifest():
    denied = gate("render", "--config", config("homelab"), APPS / "homelab/dashboard").exits(1)
    assert denied.out == ""
    assert "Give every image a tag other than latest." in denied.err
    assert "\x1b" not in denied.err


def test_failed_write_is_a_failure():
    with open("/dev/full", "w") as full:
        done = subprocess.run([BINARY, "render", "-"], input=CONFIG_MAP, text=True, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert "No space left" in done.stderr


def test_kustomize_error_reaches_the_user(tmp_path):
    need("kustomize")
    failed = gate("render", write(tmp_path, {"kustomization.yaml": {"resources": ["absent.yaml"]}})).exits(2)
    assert failed.out == ""
    assert "absent.yaml" in failed.err


@pytest.mark.parametrize("name", MARKERS)
def test_missing_renderer_is_named(tmp_path, name):
    app = write(tmp_path / "app", {MARKERS[name]: "name: app\n"})
    assert name in gate("render", ".", cwd=app, env={"PATH": str(tmp_path / "empty")}).exits(2).err
