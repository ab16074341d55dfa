"""Whatever goes wrong, a run fails and leaves nothing behind, or succeeds whole."""

import os
import signal
from contextlib import ExitStack

import pytest

from support.files import commit, write
from support.programs import wait_for
from support.stage import CHART, WAYS_IN, Stage, application, config_map, manifest

RENDER = 'cat "$STAGE/render.yaml"'
START_CHILD = 'sleep 300 {} &\necho $$ $! >>"$STAGE/pids"'
HANG = f"{RENDER}\n{START_CHILD.format('')}\nwait"

every_way = pytest.mark.parametrize("way", WAYS_IN)


@pytest.fixture
def stage(tmp_path):
    stage = Stage(tmp_path)
    write(tmp_path, {"render.yaml": [config_map("first", text="x" * 5000), config_map("last")]})
    stage.renderers(RENDER)
    return stage


def assert_failed(stage, done, says):
    """Only --follow prints anything, a report that calls the app unevaluated."""
    assert done.code not in (0, 1)
    assert done.out == "" or done.out.startswith("unevaluated")
    assert says in done.out + done.err
    assert not (stage.folder / "published").exists()
    assert not list(stage.cache.glob("renders/*"))
    stage.assert_nothing_is_left()


@every_way
@pytest.mark.parametrize(
    "ending",
    ["exit 3", "kill -KILL $$", f"{START_CHILD.format('')}\nexit 3"],
    ids=["fails", "is killed", "fails and its child holds the output open"],
)
def test_a_renderer_that_crashes_halfway(stage, way, ending):
    stage.renderers(f"{RENDER} | head -n 8\necho out of luck >&2\n{ending}")
    assert_failed(stage, stage.run(way), "out of luck")


@every_way
def test_a_renderer_that_hangs(stage, way):
    stage.renderers(f"trap '' TERM\n{HANG}")
    write(stage.folder, {"config.yaml": {"timeout": 0.3}})
    assert_failed(stage, stage.run(way), "timed out after 0.3 s")


@every_way
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
def test_a_signal_while_a_renderer_runs(stage, way, stop):
    stage.renderers(f"trap 'exit 0' TERM\n{HANG}")
    with stage.start(way) as process:
        wait_for("the renderer to start", stage.pids, seconds=60)
        process.send_signal(stop)
        assert_failed(stage, stage.finish(process), "stopped by a signal")


@every_way
def test_a_renderer_that_floods_its_output(stage, way):
    stage.renderers('echo $$ >>"$STAGE/pids"\nexec cat /dev/zero')
    assert_failed(stage, stage.run(way), "over the input limit of 256 MiB")


@every_way
def test_a_renderer_that_floods_its_errors_and_leaves_a_child(stage, way):
    whole = stage.run(way).exits(0).out
    stage.renderers(f"head -c 60000000 /dev/zero >&2\n{RENDER}\n{START_CHILD.format('>/dev/null')}")
    done = stage.run(way).exits(0)
    assert done.out == whole
    assert len(done.err) < 40_000_000
    assert stage.pids()
    stage.assert_nothing_is_left()


@every_way
def test_a_full_disk_leaves_an_output_file_as_it_was(stage, way):
    output = write(stage.folder, {"output": "old\n"}) / "output"
    with output.open("a") as file:
        assert_failed(stage, stage.run(way, stdout=file, largest_file=10), "cannot write to")
    assert output.read_text() == "old\n"


@every_way
def test_a_closed_pipe(stage, way):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert "Broken pipe" in stage.run(way, stdout=pipe).exits(2).err
    stage.assert_nothing_is_left()


def test_a_full_temporary_folder_publishes_nothing(stage):
    assert_failed(stage, stage.run("flux-push", largest_file=2000), "manifests.yaml: File too large")


def test_a_full_cache_costs_only_time(stage):
    done = stage.run("follow", largest_file=2000).exits(0)
    assert not list(stage.cache.glob("renders/*"))
    stage.assert_nothing_is_left()
    assert done == stage.run("follow")


@pytest.fixture
def upstream(stage):
    """The app comes from another git repository."""
    folder = write(stage.folder / "upstream", {"Chart.yaml": CHART, "values.yaml": {"text": "x" * 50_000}})
    commit(folder)
    stage.declare(application("web", repoURL=folder.as_uri(), path="."))


def test_a_fetch_onto_a_full_disk_leaves_no_entry(stage, upstream):
    assert_failed(stage, stage.run("follow", largest_file=20_000), "cannot get the git repository")
    assert not list(stage.cache.glob("git/*/*"))
    stage.run("follow").exits(0)


def test_twenty_runs_at_once_share_one_cache(stage, upstream):
    with ExitStack() as stack:
        processes = [stack.enter_context(stage.start("follow", "--explain", "--format=json")) for _ in range(20)]
        (report,) = {stage.finish(process).exits(0).out for process in processes}
    assert len(list(stage.cache.glob("git/*/*"))) == len(list(stage.cache.glob("renders/*"))) == 1
    stage.assert_nothing_is_left()
    assert stage.run("follow", "--explain", "--format=json").exits(0).out == report


def policy_that_needs_facts_of(version):
    rule = {
        "name": "same-version",
        "match": {"resources": {"kinds": ["ConfigMap"]}},
        "context": [{"name": "facts", "configMap": {"name": "facts", "namespace": "default"}}],
        "validate": {
            "deny": {"conditions": [{"key": "{{ facts.data.version }}", "operator": "NotEquals", "value": version}]}
        },
    }
    return manifest("kyverno.io/v1", "Policy", version, spec={"validationFailureAction": "Enforce", "rules": [rule]})


@every_way
@pytest.mark.parametrize("config_changes", [False, True])
def test_a_mount_that_is_swapped_between_the_policies_and_the_facts(stage, way, config_changes):
    """The second path of policies is a kustomization, whose build does what the kubelet does."""
    mount = stage.folder / "mount"
    for version in ("old", "new"):
        settings = {"policies": ["policy.yaml", str(stage.folder / "kubelet")], "cluster": "facts.yaml"}
        files = {
            "config.yaml": settings | {"clusterComplete": config_changes and version == "new"},
            "policy.yaml": policy_that_needs_facts_of(version),
            "facts.yaml": config_map("facts", version=version),
        }
        write(mount / f"..{version}", files)
    (mount / "..data").symlink_to("..old")
    for name in files:
        (mount / name).symlink_to(f"..data/{name}")
    idle = manifest(
        "rendergate/v1",
        "NodeGroup",
        "idle",
        spec={"labels": {"a": "b"}, "match": {"any": [{"resources": {"namespaces": ["none"]}}]}},
    )
    write(stage.folder, {"kubelet/kustomization.yaml": "", "kubelet/idle.yaml": idle})
    swap = 'ln -sfn ..new "$STAGE/mount/..data"; rm -rf "$STAGE/mount/..old"'
    stage.renderers(f"if [ -e idle.yaml ]; then {swap}; cat idle.yaml; else {RENDER}; fi")
    stage.env["RENDERGATE_CONFIG"] = str(mount / "config.yaml")
    if config_changes:
        assert_failed(stage, stage.run(way), "the config changed while")
    else:
        stage.run(way).exits(0)
    assert not (mount / "..old").exists()


@pytest.mark.parametrize("way", ["argocd", "helm", "kustomize"])
def test_a_config_of_comments_admits_nothing_under_argo_cd(stage, way):
    write(stage.folder, {"config.yaml": "# To do\n"})
    assert_failed(stage, stage.run(way), "config.yaml sets nothing")
    stage.run("render").exits(0)


@pytest.mark.parametrize("path", ["export/a.yaml", "export"])
def test_the_empty_file_of_a_failed_export_is_refused(stage, path):
    write(stage.repo, {"export/a.yaml": "\n"})
    assert_failed(stage, stage.run("render", f"--cluster={path}"), f"{path} is empty")
    stage.run("render", "--cluster", os.devnull).exits(0)


def test_an_empty_file_beside_others_is_passed_over(stage):
    write(stage.repo, {"export/a.yaml": "", "export/b.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: b}}"})
    stage.run("render", "--cluster=export").exits(0)
