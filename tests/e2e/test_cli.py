"""The command line as a black box: its input, its renderers and its exit codes."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from support.examples import APPS, config
from support.files import write
from support.programs import BINARY, gate, need, wait_for

CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"
MARKERS = {"helm": "Chart.yaml", "kustomize": "kustomization.yaml"}


def fake_renderer(folder, name, script):
    """Returns an app that is rendered by `name`, and an environment in which that program is the script."""
    write(folder, {f"bin/{name}": f"#!/bin/sh\n{script}\n", f"app/{MARKERS[name]}": "name: app\n"})
    (folder / "bin" / name).chmod(0o755)
    return folder / "app", {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def hanging_renderer(folder, name):
    return fake_renderer(folder, name, f"sleep 120 &\necho $$ $! >'{folder}/pids'\nwait")


def renderer_pids(folder):
    pids = folder / "pids"
    return wait_for("the renderer to start", lambda: pids.exists() and pids.read_text().split(), seconds=30)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


def assert_ended(pids):
    wait_for("the renderer and its child to end", lambda: all(map(has_ended, pids)), seconds=10)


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
    app, _ = fake_renderer(tmp_path, name, "")
    assert name in gate("render", ".", cwd=app, env={"PATH": str(tmp_path / "empty")}).exits(2).err


@pytest.mark.parametrize("name", MARKERS)
@pytest.mark.parametrize("ending", ["exit 3", "kill -KILL $$"])
def test_output_of_a_failed_renderer_is_dropped(tmp_path, name, ending):
    app, env = fake_renderer(tmp_path, name, f"echo '{CONFIG_MAP}'\necho out of luck >&2\n{ending}")
    failed = gate("render", app, env=env).exits(2)
    assert failed.out == ""
    assert "out of luck" in failed.err


@pytest.mark.parametrize("name", MARKERS)
def test_timeout_ends_the_renderer(tmp_path, name):
    app, env = hanging_renderer(tmp_path, name)
    failed = gate("render", "--timeout=2", app, env=env, timeout=60).exits(2)
    assert failed.out == ""
    assert "time" in failed.err.replace(str(tmp_path), "")
    assert_ended(renderer_pids(tmp_path))


@pytest.mark.parametrize("name", MARKERS)
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
def test_signal_ends_the_renderer(tmp_path, name, stop):
    app, env = hanging_renderer(tmp_path, name)
    with subprocess.Popen([BINARY, "render", app], env=env, stdout=subprocess.PIPE) as process:
        pids = renderer_pids(tmp_path)
        process.send_signal(stop)
        assert process.communicate(timeout=60)[0] == b""
    assert process.returncode != 0
    assert_ended(pids)
