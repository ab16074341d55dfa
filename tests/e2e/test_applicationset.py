"""The Applications that `check --follow` generates, against those of the real ApplicationSet controller."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml

from support.cluster import local_cluster, start_argocd
from support.files import commit, write
from support.ports import free_ports
from support.programs import gate, need, wait_for

CASES = yaml.safe_load(Path(__file__).with_name("applicationsets.yaml").read_text(encoding="utf-8"))
SETS = {**CASES["generated"], **CASES["refused"]}
LOCAL = "https://kubernetes.default.svc"

CRD = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: applicationsets.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: ApplicationSet, plural: applicationsets}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
"""


def application_set(name, repository):
    """Each app is named after its case and `id`, and shows the parameters in `show` as annotations."""
    spec = dict(SETS[name])
    spec["template"] = {
        "metadata": {"name": f"{name}-{spec.pop('id')}", "annotations": spec.pop("show", {"a": "b"})},
        "spec": {
            "project": "default",
            "destination": {"server": LOCAL, "namespace": "default"},
            "source": {"repoURL": "REPOSITORY", "path": "empty", **spec.pop("source", {})},
        },
    }
    metadata = {"name": name, "namespace": "argocd"}
    manifest = {"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": metadata, "spec": spec}
    return json.loads(json.dumps(manifest).replace("REPOSITORY", repository.as_uri()))


def essence(apps):
    """By name, without what the API server and the owner add."""
    kept = ("namespace", "labels", "annotations", "finalizers")
    return {app["metadata"]["name"]: {**{key: app["metadata"].get(key) for key in kept}, **app["spec"]} for app in apps}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("repository"), CASES["files"])
    commit(folder)
    return folder


@pytest.fixture(scope="module")
def cluster(repository):
    need("argocd")
    with local_cluster() as cluster, free_ports() as ports:
        cluster.apply(yaml.safe_load(CRD))
        start_argocd(cluster, {})
        sets = [application_set(name, repository) for name in SETS]
        # `kubectl apply` would drop the nulls.
        cluster.kubectl("create", "--filename=-", stdin=yaml.safe_dump_all(CASES["clusters"] + sets)).exits(0)
        repo_server_port = int((cluster.folder / "port").read_text()) + 4
        command = ["argocd", "--namespace=argocd", f"--argocd-repo-server=127.0.0.1:{repo_server_port}"]
        command += ["--repo-server-plaintext", "--metrics-addr=0", "--probe-addr=0"]
        command += [f"--webhook-addr=127.0.0.1:{ports[0]}"]
        env = {"ARGOCD_BINARY_NAME": "argocd-applicationset-controller", "KUBECONFIG": str(cluster.kubeconfig)}
        with (
            (cluster.folder / "log/applicationset-controller.log").open("w") as log,
            subprocess.Popen(command, env={**os.environ, **env}, stdout=log, stderr=log) as controller,
        ):
            try:
                yield cluster
            finally:
                controller.kill()


@pytest.fixture(scope="module")
def real(cluster):
    """The controller's error, or None, and its Applications, for each set."""

    def settled():
        sets = cluster.get("applicationsets", "--namespace=argocd")["items"]
        conditions = {item["metadata"]["name"]: item.get("status", {}).get("conditions") for item in sets}
        return conditions if all(conditions.values()) else None

    conditions = wait_for("the controller to see every set", settled)
    apps = cluster.get("applications", "--namespace=argocd")["items"]
    return {
        name: (
            next((c["message"] for c in found if c["type"] == "ErrorOccurred" and c["status"] == "True"), None),
            essence(app for app in apps if app["metadata"]["ownerReferences"][0]["name"] == name),
        )
        for name, found in conditions.items()
    }


def follow(name, repository, folder):
    write(folder, {"root/set.yaml": application_set(name, repository), "clusters.yaml": CASES["clusters"]})
    options = ["--follow", "--offline", "--explain", "--format=json", "--cluster", folder / "clusters.yaml"]
    return gate("check", *options, "--source", f"{repository.as_uri()}={repository}", "root", cwd=folder)


@pytest.mark.parametrize("name", CASES["generated"])
def test_the_applications_are_the_controllers(name, real, repository, tmp_path):
    error, expected = real[name]
    assert error is None
    assert expected
    report = follow(name, repository, tmp_path).json()
    manifests = [app["manifest"] for app in report["apps"]]
    assert essence(manifest for manifest in manifests if manifest["kind"] == "Application") == expected


@pytest.mark.parametrize("name", CASES["refused"])
def test_a_set_that_the_controller_refuses_is_no_pass(name, real, repository, tmp_path):
    error, _ = real[name]
    assert error
    follow(name, repository, tmp_path).exits(2)
