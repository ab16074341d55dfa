"""Threads do not show in the output, and a document over a limit is refused by name within 1 GiB of memory."""

import sys

import pytest

from support.files import write
from support.programs import BINARY, ROOT, gate, need, run

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: big}\n"
MILLIONS = 8_000_000


def doubling_aliases(levels):
    return HEAD + "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(levels))


@pytest.mark.parametrize(
    "command, damage, code",
    [
        (["render"], ("", ""), 0),
        (["check", "--format=json", "--explain", "--diff"], ("exporter:0.9.4", "exporter:latest"), 1),
        (["render"], ("  replicas: 4\n", "  replicas: [4\n"), 2),
    ],
)
def test_threads_give_the_same_bytes(tmp_path, command, damage, code):
    run(sys.executable, ROOT / "scripts/make-workload", "300", tmp_path).exits(0)
    manifests = (tmp_path / "manifests.yaml").read_text().replace(*damage)
    arguments = [*command, "--policies", tmp_path / "policies.yaml", "-"]
    one, many = (gate(*arguments, stdin=manifests, env={"RENDERGATE_THREADS": n}).exits(code) for n in ("1", "8"))
    assert one == many
    assert one.out or one.err


OVER_A_LIMIT = {
    "flow nesting": ("nesting limit", lambda: {"a.yaml": HEAD + "data: " + "[" * MILLIONS}),
    "block nesting": ("nesting limit", lambda: {"a.yaml": HEAD + "data:\n" + "- " * MILLIONS + "x\n"}),
    "JSON nesting": ("nesting limit", lambda: {"a.json": '{"a":' * MILLIONS}),
    "aliases": ("alias limit", lambda: {"a.yaml": doubling_aliases(60)}),
    "aliases of many documents": ("alias limit", lambda: {"a.yaml": "---\n".join([doubling_aliases(16)] * 200)}),
    "aliases of many files": ("alias limit", lambda: {f"{i}.yaml": doubling_aliases(16) for i in range(200)}),
}


@pytest.mark.parametrize("case", OVER_A_LIMIT)
def test_a_document_over_a_limit(tmp_path, case):
    need("time")
    says, files = OVER_A_LIMIT[case]
    app, peak = write(tmp_path / "app", files()), tmp_path / "peak"
    done = run("time", "--quiet", "--format=%M", f"--output={peak}", BINARY, "render", app).exits(2)
    assert says in done.err
    assert done.out == ""
    assert int(peak.read_text()) < 1 << 20, "kilobytes of memory"
