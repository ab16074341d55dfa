"""Piping `flux build` into `check`, as in docs/flux.md, with the real flux."""

import shutil

from support.examples import APPS, blocking, config
from support.files import write
from support.programs import need, run

STEP = """
set -o pipefail
flux build kustomization cni --path ./cni --kustomization-file cni.yaml --dry-run |
  rendergate check --config "$1" --format json -
"""


def run_step(folder, **spec):
    need("flux")
    shutil.copytree(APPS / "cni-installer/plain", folder / "cni", dirs_exist_ok=True)
    kustomization = {
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"name": "cni", "namespace": "flux-system"},
        "spec": {"interval": "1h", "path": "./cni", "sourceRef": {"kind": "GitRepository", "name": "apps"}, **spec},
    }
    return run("bash", "-c", STEP, "-", config("cni-installer"), cwd=write(folder, {"cni.yaml": kustomization}))


def test_denial_fails_the_step(tmp_path):
    assert blocking(run_step(tmp_path).exits(1).json(), "rule") == {"hostNamespaces", "hostPathVolumes", "privileged"}


def test_what_flux_patches_and_substitutes_is_judged(tmp_path):
    patch = "- {op: add, path: /metadata/labels, value: {pod-security.kubernetes.io/enforce: '${level}'}}"
    patches = [{"target": {"kind": "Namespace"}, "patch": patch}]
    run_step(tmp_path, patches=patches, postBuild={"substitute": {"level": "privileged"}}).exits(0)
    report = run_step(tmp_path, patches=patches, postBuild={"substitute": {"level": "restricted"}}).exits(1).json()
    assert blocking(report, "policy") == {"restricted:latest"}


def test_failed_build_is_not_admitted(tmp_path):
    assert "--allow-empty" in run_step(tmp_path, components=["absent"]).exits(2).err
