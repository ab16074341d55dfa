"""All of argocd-cmp under a real Argo CD, on a cluster with Talos's Pod Security defaults."""

import json
import shutil

import pytest

from support.chart_repository import chart_repository
from support.cluster import Application, local_cluster, start_argocd
from support.examples import APPS, MTYPE, PRE_PROD, SPOT_TOLERATION, affinity, pod_spec, tolerations
from support.files import commit, read, write
from support.native_sources import CASES, FILES
from support.programs import EXAMPLES, ROOT, need, wait_for
from support.wrappers import path_with_wrappers

ADMISSION = EXAMPLES / "cni-installer/cluster.yaml"
NODES = EXAMPLES / "node-groups/cluster.yaml"


@pytest.fixture(scope="module")
def mounted_policies(tmp_path_factory):
    """Stands for the mount of the ConfigMap rendergate-policies."""
    return shutil.copytree(EXAMPLES / "app-of-apps/policies", tmp_path_factory.mktemp("mount") / "policies")


@pytest.fixture(scope="module")
def argocd(tmp_path_factory, mounted_policies):
    need("argocd", "helm", "kustomize")
    policies = [str(EXAMPLES / "node-groups/policies"), str(mounted_policies)]
    settings = {"policies": policies, "cluster": [str(ADMISSION), str(NODES)]}
    config = write(tmp_path_factory.mktemp("config"), {"rendergate.yaml": settings}) / "rendergate.yaml"
    with local_cluster("--controllers", "--scheduler", "--admission-config", ADMISSION) as cluster:
        cluster.kubectl("create", "--filename", NODES).exits(0)
        path = path_with_wrappers(tmp_path_factory.mktemp("wrappers"))
        started = start_argocd(cluster, {"RENDERGATE_CONFIG": config, "PATH": path})
        health = ROOT / "argocd-cmp/health/argocd-cm.yaml"
        cluster.kubectl("patch", "configmap/argocd-cm", "--namespace=argocd", "--patch-file", health).exits(0)
        yield started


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


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.path)
def test_moving_to_the_plugin_causes_no_diff(argocd, tmp_path, case):
    need("jsonnet")
    commit(write(tmp_path, FILES))
    app = argocd.create(case.path, "default", source=source(tmp_path, case.path, **case.native))
    app.wait_until_synced()

    def live():
        found = [argocd.cluster.get(item["kind"], item["name"]) for item in app.status()["resources"]]
        applied = "kubectl.kubernetes.io/last-applied-configuration"
        return {item["metadata"]["name"]: item["metadata"]["annotations"][applied] for item in found}

    native = live()
    assert sorted(native) == case.names
    argocd.create(case.path, "default", source=gated(tmp_path, case.path, *case.parameters))
    wait_for("the plugin's render", lambda: app.status().get("sourceType") == "Plugin")
    app.wait_until_synced()
    assert live() == native


def test_remote_chart_with_values_from_git_is_gated_by_the_wrapper(argocd, tmp_path):
    values = write(tmp_path / "values", {"good.yaml": {"replicas": 0}, "bad.yaml": {"image": {"tag": "latest"}}})
    commit(values)
    argocd.cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "pre-prod"}})
    with chart_repository(APPS / "homelab/notes", tmp_path / "charts") as url:

        def create(name):
            chart = {"repoURL": url, "chart": "notes", "targetRevision": "*"}
            sources = [
                {**chart, "helm": {"valueFiles": [f"$values/{name}.yaml"]}},
                {"repoURL": values.as_uri(), "targetRevision": "main", "ref": "values"},
            ]
            return argocd.create(name, "pre-prod", sources=sources)

        good, bad = create("good"), create("bad")
        good.wait_until_synced()
        message = bad.wait_for_error()
    deployment = argocd.cluster.get("deployment", "good", "--namespace=pre-prod")
    assert deployment["spec"]["replicas"] == 0
    assert pod_spec(deployment)["tolerations"] == tolerations(PRE_PROD)
    assert pod_spec(deployment)["affinity"] == affinity(PRE_PROD)
    assert "rendergate denied" in message
    assert "1. Deployment pre-prod/bad" in message
    assert "disallow-latest-tag" in message
    assert argocd.cluster.get("deployment", "bad", "--namespace=pre-prod") is None


def idle_app(name, image):
    """A kustomization that is Healthy without a kubelet."""
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": image}]}}
    spec = {"replicas": 0, "selector": {"matchLabels": labels}, "template": template}
    deployment = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}
    return {f"{name}/deployment.yaml": deployment, f"{name}/kustomization.yaml": {"resources": ["deployment.yaml"]}}


def test_denied_child_holds_back_a_later_wave(argocd, tmp_path):
    def child(name, wave):
        app = read(EXAMPLES / "app-of-apps/applications/cni.yaml")
        app["metadata"].update(name=name, annotations={"argocd.argoproj.io/sync-wave": wave})
        app["spec"]["source"] = source(tmp_path, name)
        app["spec"]["destination"]["namespace"] = "default"
        return app

    children = {"children/all.yaml": [child("early", "0"), child("late", "1")]}
    commit(write(tmp_path, {**children, **idle_app("early", "web:latest"), **idle_app("late", "web:1")}))
    policy = read(EXAMPLES / "app-of-apps/root.yaml")["spec"]["syncPolicy"]
    parent = argocd.create("parent", "argocd", source=source(tmp_path, "children"), syncPolicy=policy)
    early = Application(argocd.cluster, "early")
    wait_for("the reason on the parent", lambda: "disallow-latest-tag" in json.dumps(parent.status()))
    assert early.status()["health"]["status"] == "Healthy", "which is why Argo CD alone would go on"
    assert parent.status()["operationState"]["phase"] != "Succeeded"
    assert argocd.cluster.get("application", "late", "--namespace=argocd") is None

    commit(write(tmp_path, idle_app("early", "web:1")))
    early.refresh()
    wait_for("the later wave", lambda: argocd.cluster.get("deployment", "late"))


def test_policy_change_and_the_hook_deny_a_cached_app(argocd, mounted_policies, tmp_path):
    cluster = argocd.cluster
    commit(write(tmp_path / "app", idle_app("cached", "web:beta")))
    cached = argocd.create("cached", "default", source=source(tmp_path / "app", "cached"))
    cached.wait_until_synced()

    # The example's own Application brings a stricter policy, and the hook.
    platform = tmp_path / "platform"
    example = shutil.copytree(EXAMPLES / "app-of-apps", platform / "examples/app-of-apps")
    shutil.copytree(ROOT / "argocd-cmp", platform / "argocd-cmp")
    policy = example / "policies/disallow-latest-tag.yaml"
    policy.write_text(policy.read_text().replace("!*:latest", "!*:latest & !*:beta"))
    commit(platform)
    cluster.apply(
        {
            **idle_app("argocd-repo-server", "argocd:v3")["argocd-repo-server/deployment.yaml"],
            "metadata": {"name": "argocd-repo-server", "namespace": "argocd"},
        }
    )
    sources = read(example / "applications/rendergate-policies.yaml")["spec"]["sources"]
    policies = argocd.create("policies", "argocd", sources=[{**s, "repoURL": platform.as_uri()} for s in sources])
    (hook,) = wait_for("the hook's pod", lambda: cluster.pods("argocd"))

    # The test is the kubelet: it updates the mount, which alone changes nothing, and runs the pod's commands.
    write(mounted_policies, cluster.get("configmap", "rendergate-policies", "--namespace=argocd")["data"])
    cached.refresh()
    metadata = ("application", "cached", "--namespace=argocd")
    wait_for(
        "the refresh",
        lambda: "argocd.argoproj.io/refresh" not in cluster.get(*metadata)["metadata"].get("annotations", {}),
    )
    assert not cached.status().get("conditions")
    account = f"--as=system:serviceaccount:argocd:{hook['spec']['serviceAccountName']}"
    for container in hook["spec"]["initContainers"] + hook["spec"]["containers"]:
        program, *arguments = container["command"]
        assert program == "kubectl"
        cluster.kubectl(account, "--namespace=argocd", *arguments).exits(0)
    assert "disallow-latest-tag" in cached.wait_for_error()
    assert cluster.get("deployment", "argocd-repo-server", "--namespace=argocd")["metadata"]["generation"] > 1
    assert cluster.kubectl(account, "--namespace=argocd", "auth", "can-i", "get", "secrets").out == "no\n"

    succeeded = ("--subresource=status", "--patch", json.dumps({"status": {"phase": "Succeeded"}}))
    cluster.kubectl("patch", "pod", hook["metadata"]["name"], "--namespace=argocd", *succeeded).exits(0)
    policies.wait_until_synced()
