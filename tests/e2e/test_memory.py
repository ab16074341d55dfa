"""A run that needs too much memory ends with exit 2 and a reason, and leaves nothing behind."""

import pytest

from support.files import write
from support.programs import BINARY, gate, need, run
from support.stage import Stage, application

HEAD = "apiVersion: example.com/v1\nkind: Dense\nmetadata: {name: big}\nspec:\n"


def dense(entries):
    """The entries differ, since equal ones would be held once."""
    return HEAD + "".join(f"- a: b{i:x}\n" for i in range(entries))


def test_input_within_its_limit_is_refused_before_it_fills_the_sidecar(tmp_path):
    need("time")
    app, peak = write(tmp_path / "app", {"dense.yaml": dense(5_000_000)}), tmp_path / "peak"
    done = run("time", "--quiet", "--format=%M", f"--output={peak}", BINARY, "render", app).exits(2)
    assert "over the memory limit of " in done.err
    assert "dense.yaml, of 60 MiB" in done.err
    assert done.out == ""
    assert int(peak.read_text()) < 1 << 20, "kilobytes of memory"


def test_the_limit_can_be_chosen():
    refused = gate("render", "-", stdin=dense(1_000_000), env={"RENDERGATE_MEMORY_LIMIT": "64Mi"}).exits(2)
    assert "over the memory limit of 64 MiB; the largest input is <stdin>" in refused.err
    assert "such as 2Gi" in gate("render", "-", stdin=dense(1), env={"RENDERGATE_MEMORY_LIMIT": "lots"}).exits(2).err


@pytest.mark.parametrize("mebibytes", range(32, 72, 4))
def test_an_allocation_that_fails(tmp_path, mebibytes):
    stage = Stage(tmp_path)
    write(stage.repo, {"app/dense.yaml": dense(60_000)})
    stage.declare(*(application(f"web-{i}", path="app") for i in range(8)))
    limited = ["sh", "-c", f'ulimit -d {mebibytes << 10} && exec "$@"', "sh", *stage.command("follow")]
    assert "out of memory" in run(*limited, cwd=stage.repo, env=stage.env).exits(2).err
    stage.assert_nothing_is_left()
