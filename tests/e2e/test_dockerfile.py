"""The Dockerfile without a container engine: its commands build a binary that runs in an empty chroot."""

import os
import shutil

import pytest

from support.examples import APPS
from support.programs import EXAMPLES, ROOT, run, unavailable


def stages():
    """For each FROM, its (instruction, argument) pairs."""
    found = []
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        instruction, _, argument = line.partition(" ")
        if instruction == "FROM":
            found.append([])
        elif found and instruction not in ("", "#"):
            found[-1].append((instruction, argument))
    return found


def run_stage(stage, root, earlier_root=None):
    """Follows the instructions with `root` for /. Commands run on this machine, which stands in for the base image."""
    workdir = root
    for instruction, argument in stage:
        if instruction == "WORKDIR":
            workdir = root / argument.lstrip("/")
        elif instruction == "RUN":
            run("sh", "-c", argument, cwd=workdir, timeout=1700).exits(0)
        elif instruction == "COPY":
            *sources, target = argument.removeprefix("--from=build").split()
            for name in sources:
                source = (earlier_root if argument.startswith("--from=") else ROOT) / name.lstrip("/")
                destination = workdir / target.lstrip("/") / (source.name if target.endswith("/") else "")
                destination.parent.mkdir(parents=True, exist_ok=True)
                (shutil.copytree if source.is_dir() else shutil.copy)(source, destination)
        else:
            assert (instruction, argument) == ("USER", "999")


@pytest.fixture(scope="module")
def in_image(tmp_path_factory):
    """Runs a command as uid 999 in a folder that holds only the Dockerfile's files and the examples."""
    build_root, image = tmp_path_factory.mktemp("build"), tmp_path_factory.mktemp("image")
    enter = ["--setuid=999", "--setgid=999"] if os.geteuid() == 0 else ["--map-user=999", "--map-group=999"]
    if run("unshare", *enter, "true").code != 0:
        unavailable("needs root or user namespaces to enter a chroot")
    build, final = stages()
    run_stage(build, build_root)
    run_stage(final, image, build_root)
    shutil.rmtree(build_root)
    shutil.copytree(EXAMPLES, image / "examples")
    run("chmod", "-R", "a+rX,a-w", image).exits(0)
    yield lambda folder, *command, env: run("unshare", f"--root={image}", f"--wd={folder}", *enter, *command, env=env)
    run("chmod", "-R", "u+w", image).exits(0)


def generate(in_image, example, app):
    env = {
        "PATH": f"/usr/local/bin:{os.environ['PATH']}",
        "RENDERGATE_CONFIG": f"/examples/{example}/rendergate.yaml",
        "ARGOCD_APP_NAME": "app",
        "ARGOCD_APP_NAMESPACE": "default",
        "ARGOCD_APP_SOURCE_PATH": app,
    }
    return in_image(f"/examples/apps/{app}", "rendergate", "argocd", "generate", env=env)


def test_image_mutates(in_image):
    rendered = generate(in_image, "node-groups", "node-groups").exits(0)
    assert len(rendered.objects()) == len(list((APPS / "node-groups").iterdir()))
    assert "dedicated-asg-4-ns" in rendered.out


def test_image_denies(in_image):
    assert "disallow-latest-tag" in generate(in_image, "homelab", "homelab/dashboard").exits(1).err


def test_image_ends_as_the_argo_cd_user():
    assert stages()[-1][-1] == ("USER", "999")
