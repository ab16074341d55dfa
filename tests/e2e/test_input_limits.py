"""Input that is too large, or that multiplies, is refused by name within 1 GiB of memory."""

import gzip
import json
import os
import tarfile

import pytest

from support.files import write
from support.programs import BINARY, need, run
from support.stage import CHART, REPOSITORY, Stage, application, application_set, config_map, flux_objects

INPUT_LIMIT = "over the input limit of 256 MiB"
EXPANSION_LIMIT = "over the expansion limit of 128 MiB"
MIB = 1 << 20


@pytest.fixture
def stage(tmp_path):
    return Stage(tmp_path)


def assert_refused(stage, command, says):
    need("time")
    peak = stage.folder / "peak"
    done = run("time", "--format=%M", f"--output={peak}", *command, cwd=stage.repo, env=stage.env).exits(2)
    assert says in " ".join((done.out + done.err).split())
    assert int(peak.read_text().split()[-1]) < MIB, "kilobytes of memory"
    stage.assert_nothing_is_left()


def large_files(folder, **mebibytes):
    """They take no room on the disk. If one were read, its zeros would be refused with another message."""
    for name, size in mebibytes.items():
        os.truncate(write(folder, {f"{name}.yaml": config_map(name)}) / f"{name}.yaml", size * MIB)


@pytest.mark.parametrize("way", ["render", "follow", "flux-push"])
@pytest.mark.parametrize("sizes", [{"a": 257}, {"a": 1, "b": 256}], ids=["one", "together"])
def test_manifests(stage, way, sizes):
    large_files(stage.repo / "app", **sizes)
    assert_refused(stage, stage.command(way), INPUT_LIMIT)


def test_resources_of_a_kustomization(stage):
    large_files(stage.repo / "app", a=1, b=256)
    write(stage.repo, {"app/kustomization.yaml": {"resources": ["a.yaml", "b.yaml"]}})
    assert_refused(stage, stage.command("render"), INPUT_LIMIT)


@pytest.mark.parametrize("option", ["--policies=large", "--cluster=large", "--values=large/c.yaml"])
def test_policies_facts_and_values(stage, option):
    large_files(stage.repo / "large", a=1, c=257 if "values" in option else 256)
    write(stage.repo, {"app/Chart.yaml": CHART})
    assert_refused(stage, [*stage.command("render"), option], INPUT_LIMIT)


def test_endless_standard_input(stage):
    assert_refused(stage, ["sh", "-c", '"$0" render - </dev/zero', BINARY], f"<stdin>: {INPUT_LIMIT}")


def test_renderers_that_flood_at_once(stage):
    stage.renderers("exec cat /dev/zero")
    stage.declare(*(application(f"web-{i}", path="app") for i in range(5)))
    stage.env["RENDERGATE_THREADS"] = "5"
    assert_refused(stage, stage.command("follow"), f"the output of helm: {INPUT_LIMIT}")


def test_an_archive_that_expands(stage):
    header = tarfile.TarInfo("web/values.yaml")
    header.size = 2000 * MIB
    (stage.repo / "web-1.0.0.tgz").write_bytes(gzip.compress(header.tobuf()) + gzip.compress(bytes(MIB)) * 2000)
    stage.declare(application("web", chart="web", targetRevision="1.0.0"))
    assert_refused(stage, stage.command("follow"), f"the contents of web-1.0.0.tgz: {INPUT_LIMIT}")


def test_an_artifact_that_expands(stage):
    stage.program("flux", 'cd "${4#--output=}" && truncate -s 200M a.yaml b.yaml')
    stage.declare(application("web", repoURL="oci://127.0.0.1/web", path="."))
    stage.program("helm", "exit 1")
    assert_refused(stage, stage.command("follow"), INPUT_LIMIT)
    assert not list(stage.cache.glob("oci/*/*"))


def numbers(key, count, **more):
    return {"list": {"elements": [{key: str(i), **more} for i in range(count)]}}


def matrix(*generators):
    return {"matrix": {"generators": list(generators)}}


LARGE = "x" * 100_000
SETS = {
    "combinations": (matrix(numbers("a", 400), numbers("b", 400)), "", "more than 100000 combinations"),
    "large parameters": (
        matrix(numbers("a", 1, c=LARGE), matrix(numbers("b", 300), numbers("d", 300))),
        "",
        EXPANSION_LIMIT,
    ),
    "a large template": (matrix(numbers("a", 150), numbers("b", 150)), LARGE, EXPANSION_LIMIT),
    "a repeated parameter": (numbers("a", 1, b="1", c=LARGE), "{{c}}" * 20_000, EXPANSION_LIMIT),
}


@pytest.mark.parametrize("case", SETS)
def test_generators_that_multiply(stage, case):
    generator, values, says = SETS[case]
    stage.declare(application_set("set", generator, "{{a}}-{{b}}", path="app", helm={"values": values}))
    assert_refused(stage, stage.command("follow"), says)


def test_sets_that_are_too_much_together(stage):
    sets = [
        application_set(f"s{i}", numbers("a", 100), f"s{i}-{{{{a}}}}", helm={"values": LARGE * 10}) for i in range(15)
    ]
    write(stage.repo, {"root/apps.yaml": "\n".join(map(json.dumps, sets))})
    assert_refused(stage, stage.command("follow"), "over the app limit")


@pytest.mark.parametrize("data", [{"a": "${x//x/${x}}"}, {f"a{i}": "a\n" + "${x}" * 500 for i in range(40)}])
def test_flux_variables_that_multiply(stage, data):
    need("kustomize")
    write(stage.repo, {"app/a.yaml": config_map("a", **data)})
    stage.declare(*flux_objects("Kustomization", path="app", postBuild={"substitute": {"x": LARGE}}))
    assert_refused(stage, stage.command("follow"), EXPANSION_LIMIT)


def test_helm_releases_that_each_hold_two_more(stage):
    source, release = flux_objects("HelmRelease", chart={"chart": "app"})
    other = release | {"metadata": {"name": "other", "namespace": "default"}}
    write(stage.folder, {"render.yaml": [source, release, other]})
    stage.renderers('cat "$STAGE/render.yaml"')
    assert_refused(stage, [*stage.command("flux-push"), f"--source={REPOSITORY}=."], "over the app nesting limit")
