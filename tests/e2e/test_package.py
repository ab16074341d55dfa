"""Each way of installing gives a gate that works outside the checkout."""

import hashlib
import os
import re
import shutil
from pathlib import Path

import pytest

from support.files import commit
from support.programs import BINARY, EXAMPLES, ROOT, gate, need, path_with_helm, run

BUILD = BINARY.parent
SHARED_FILES = {
    "bin/rendergate",
    "share/bash-completion/completions/rendergate",
    "share/rendergate/helm-plugins/rendergate/plugin.yaml",
    "share/rendergate/schemas/config.schema.json",
    "share/rendergate/schemas/nodegroup.schema.json",
    "share/rendergate/schemas/report.schema.json",
}
PREFIX_FILES = {"share/doc/rendergate/LICENSE", "share/man/man1/rendergate.1", "share/zsh/site-functions/_rendergate"}
DEBIAN_FILES = {
    "share/doc/rendergate/copyright",
    "share/man/man1/rendergate.1.gz",
    "share/zsh/vendor-completions/_rendergate",
}


def build_options():
    """Those of the build under test, so that with GCC another build comes from ccache."""
    names = r"RENDERGATE_\w+:BOOL|CMAKE_(?:BUILD_TYPE|UNITY_BUILD|CXX_COMPILER|CXX_FLAGS\w*|EXE_LINKER_FLAGS):\w+"
    found = re.findall(rf"^({names})=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return {name.partition(":")[0]: value for name, value in found}


def assert_works(prefix, own_files, folder):
    need("file", "man")
    files = {str(path.relative_to(prefix)) for path in prefix.rglob("*") if path.is_file()}
    assert {
        name for name in files if not name.startswith("share/doc/rendergate/libraries/")
    } == SHARED_FILES | own_files
    description = run("file", prefix / "bin/rendergate").exits(0).out
    assert ", stripped" in description
    assert ("statically linked" in description) == (build_options()["RENDERGATE_STATIC"] == "ON")

    examples = shutil.copytree(EXAMPLES, folder / "examples")
    options = {"cwd": examples, "env": {"PATH": str(prefix / "bin")}}
    assert run("rendergate", "--version", **options).exits(0).out == gate("--version").out
    mutated = run("rendergate", "render", "--config=node-groups/rendergate.yaml", "apps/node-groups", **options)
    assert "dedicated-asg-4-ns" in mutated.exits(0).out
    denied = run("rendergate", "check", "--config=homelab/rendergate.yaml", "apps/homelab/dashboard", **options)
    assert "disallow-latest-tag" in denied.exits(1).out
    assert "--cluster-complete" in run("man", "rendergate", env={"MANPATH": prefix / "share/man"}).exits(0).out


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    need("cpack", "dpkg")
    folder = tmp_path_factory.mktemp("packages")
    with_strict_umask = ("sh", "-c", 'umask 077 && exec "$@"', "-")
    run(*with_strict_umask, "cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder).exits(0)
    return folder


def only(folder, pattern):
    (path,) = folder.glob(pattern)
    assert Path(f"{path}.sha256").read_text().split() == [hashlib.sha256(path.read_bytes()).hexdigest(), path.name]
    return path


def test_tarball(packages, tmp_path):
    prefix = tmp_path / "prefix"
    prefix.mkdir()
    run("tar", "-xzf", only(packages, "*.tar.gz"), "--strip-components=1", "-C", prefix).exits(0)
    assert_works(prefix, PREFIX_FILES, tmp_path)

    env = {f"HELM_{kind}_HOME": tmp_path / "helm-home" for kind in ("CACHE", "CONFIG", "DATA")}
    env["PATH"] = f"{prefix / 'bin'}{os.pathsep}{path_with_helm(4)}"
    env["RENDERGATE_CONFIG"] = tmp_path / "examples/node-groups/rendergate.yaml"
    run("helm", "plugin", "install", prefix / "share/rendergate/helm-plugins/rendergate", env=env).exits(0)
    chart = tmp_path / "examples/apps/homelab/notes"
    rendered = run("helm", "template", chart, "--namespace=pre-prod", "--post-renderer=rendergate", env=env)
    assert "dedicated-asg-4-ns" in rendered.exits(0).out


def test_deb(packages, tmp_path):
    package, root = only(packages, "*.deb"), tmp_path / "root"
    control = dict(re.findall(r"^([\w-]+): (.*)$", run("dpkg-deb", "--field", package).exits(0).out, re.MULTILINE))
    assert f"{control['Package']} {control['Version']}\n" == gate("--version").out
    assert ("Depends" not in control) == (build_options()["RENDERGATE_STATIC"] == "ON")
    listing = run("dpkg-deb", "--contents", package).exits(0).out.splitlines()
    assert {" ".join(line.split()[:2]) for line in listing} == {
        "drwxr-xr-x root/root",
        "-rwxr-xr-x root/root",
        "-rw-r--r-- root/root",
    }

    (root / "var/lib/dpkg").mkdir(parents=True)
    # The root holds no other package, so only a static build's dependencies are met.
    forced = "not-root,bad-path" + (",depends" if "Depends" in control else "")
    dpkg = ("dpkg", f"--root={root}", f"--log={tmp_path / 'dpkg.log'}", f"--force-{forced}")
    run(*dpkg, "--install", package).exits(0)
    assert_works(root / "usr", DEBIAN_FILES, tmp_path)
    run(*dpkg, "--purge", "rendergate").exits(0)
    assert not (root / "usr").exists()


def test_build_from_a_git_url(tmp_path):
    need("git", "cmake", "ninja", "ccache")
    # What the checkout holds now, committed or not: that is what ccache has seen.
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).exits(0).out
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    commit(origin)
    run("git", "clone", origin.as_uri(), clone).exits(0)

    options = [f"-D{name}={value}" for name, value in {**build_options(), "RENDERGATE_TESTS": "OFF"}.items()]
    build = clone / BUILD.name
    run("cmake", "-S", clone, "-B", build, "-G", "Ninja", *options).exits(0)
    run("cmake", "--build", build, "--parallel", str(len(os.sched_getaffinity(0))), timeout=1700).exits(0)
    run("cmake", "--install", build, "--strip", "--prefix", tmp_path / "prefix").exits(0)
    shutil.rmtree(clone)
    shutil.rmtree(origin)
    assert_works(tmp_path / "prefix", PREFIX_FILES, tmp_path)
