"""The shipped plugin.yaml under a real Argo CD, on a cluster with Talos's Pod Security defaults."""

import shutil

import pytest

from support.cluster import local_cluster, start_argocd
from support.examples import APPS, MTYPE, PRE_PROD, SPOT_TOLERATION, affinity, tolerations
from support.files import commit, write
from support.programs import EXAMPLES, need, wait_for

ADMISSION = EXAMPLES / "cni-installer/cluster.yaml"
NODES = EXAMPLES / "node-groups/cluster.yaml"


@pytest.fixture(scope="module")
def argocd(tmp_path_factory):
    need("argocd", "helm", "kustomize")
    settings = {"policies": [str(EXAMPLES / "node-groups/policies")], "cluster": [str(ADMISSION), str(NODES)]}
    config = write(tmp_path_factory.mktemp("config"), {"rendergate.yaml": settings}) / "rendergate.yaml"
    with local_cluster("--controllers", "--scheduler", "--admission-config", ADMISSION) as cluster:
        cluster.kubectl("create", "--filename", NODES).exits(0)
        yield start_argocd(cluster, {"RENDERGATE_CONFIG": config})


@pytest.fixture
def repository(tmp_path):
    return shutil.copytree(APPS, tmp_path / "apps")


def source(repository, path, **settings):
    return {"repoURL": repository.as_uri(), "targetRevision": "main", "path": path, **settings}


def gated(repository, path, *parameters):
    return source(repository, path, plugin={"name": "rendergate", "parameters": list(parameters)})


def test_real_pods_carry_the_toleration_and_affinity(argocd, repository):
    commit(repository)
    argocd.create("node-groups", "pre-prod", source=gated(repository, "node-groups")).wait_until_synced()

    def scheduled():
        pods = {p["metadata"]["labels"]["app.kubernetes.io/name"]: p["spec"] for p in argocd.cluster.pods("pre-prod")}
        pods.pop("fp-cron", None)
        return pods if len(pods) == 5 and all("nodeName" in pod for pod in pods.values()) else None

    for name, pod in wait_for("five scheduled pods", scheduled).items():
        own, group, node = [], MTYPE, "pre-prod-mtype-1"
        if name == "storefront":
            own, group, node = [SPOT_TOLERATION], PRE_PROD, "pre-prod-1"
        assert [t for t in pod["tolerations"] if t["effect"] == "NoSchedule"] == own + tolerations(group)
        assert pod["affinity"] == affinity(group)
        assert pod["nodeName"] == node


def test_denied_app_shows_its_reasons_and_syncs_after_the_fix(argocd, repository):
    commit(repository)
    app = argocd.create("cni", "cni", source=gated(repository, "cni-installer/plain"))
    message = app.wait_for_error()
    for reason in ("installer", "baseline", "hostNetwork", "privileged", "hostPath", "pod-security.kubernetes.io/"):
        assert reason in message
    assert argocd.cluster.get("namespace", "cni") is None
    assert argocd.cluster.get("daemonset", "installer", "--namespace=cni") is None

    installer = repository / "cni-installer/plain/installer.yaml"
    label = "  labels: {pod-security.kubernetes.io/enforce: privileged}\n"
    installer.write_text(installer.read_text().replace("  name: cni\n", "  name: cni\n" + label, 1))
    fixed = commit(repository)
    app.refresh()
    app.wait_until_synced(fixed)
    assert not app.status().get("conditions")
    assert wait_for("the installer's pod", lambda: argocd.cluster.pods("cni"))[0]["spec"]["hostNetwork"] is True


def test_chart_gets_its_parameters_and_matches_the_native_render(argocd, repository):
    write(repository, {"homelab/prod.yaml": {"replicas": 2, "image": {"repository": "example.com/a", "tag": "1"}}})
    commit(repository)
    parameters = [
        {"name": "helm-value-files", "array": ["../prod.yaml"]},
        {"name": "helm-values", "string": "replicas: 3\nimage: {tag: '2'}"},
        {"name": "helm-parameters", "map": {"image.tag": "v3$UNKNOWN-$ARGOCD_APP_NAME"}},
        {"name": "helm-release-name", "string": "jotter"},
    ]
    app = argocd.create("notes", "default", source=gated(repository, "homelab/notes", *parameters))
    app.wait_until_synced()
    deployment = argocd.cluster.get("deployment", "jotter")["spec"]
    assert deployment["replicas"] == 3
    assert deployment["template"]["spec"]["containers"][0]["image"] == "example.com/a:v3-notes"

    native = {
        "valueFiles": ["../prod.yaml"],
        "values": parameters[1]["string"],
        "parameters": [{"name": "image.tag", "value": parameters[2]["map"]["image.tag"]}],
        "releaseName": "jotter",
    }
    argocd.create("notes", "default", source=source(repository, "homelab/notes", helm=native))
    wait_for("the native render", lambda: app.status().get("sourceType") == "Helm")
    app.wait_until_synced()
    assert argocd.cluster.get("deployment", "jotter")["spec"] == deployment
