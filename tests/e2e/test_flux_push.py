"""`flux push`, with the real flux, sops and a registry on loopback."""

import base64
import json
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml

from support.examples import APPS, affinity, config, pod_spec, tolerations
from support.files import commit, read, write
from support.ports import free_ports
from support.programs import EXAMPLES, gate, need, run, wait_for

SHOP = {"dedicated": "shop"}


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    need("docker-registry", "flux", "helm", "kustomize")
    folder = tmp_path_factory.mktemp("registry")
    with free_ports() as ports:
        address = f"127.0.0.1:{ports[0]}"
        settings = {
            "version": 0.1,
            "storage": {"filesystem": {"rootdirectory": str(folder)}},
            "http": {"addr": address},
        }
        command = ["docker-registry", "serve", write(folder, {"config.yaml": settings}) / "config.yaml"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                wait_for("the registry", lambda: listens(ports[0]), 30)
                yield address
            finally:
                server.terminate()


class Shop:
    """A repository with the Flux example in it, and the tag that it is published under."""

    def __init__(self, folder, registry):
        self.folder, self.root, self.app = folder, folder / "repo", folder / "repo/app"
        self.url = f"oci://{registry}/{folder.name.lower().replace('_', '')}:main"
        self.chart = shutil.copytree(APPS / "homelab/notes", folder / "charts/notes")
        shutil.copytree(APPS / "flux-shop", self.app)
        self.build_with()
        run("git", "init", "--initial-branch=main", cwd=self.root).exits(0)
        run("git", "remote", "add", "origin", "https://ci:token@git.example.com/shop.git", cwd=self.root).exits(0)
        self.commit = commit(self.root)

    def build_with(self, **spec):
        kustomization = read(EXAMPLES / "flux/build.yaml")
        kustomization["spec"].update(path="./app", **spec)
        write(self.root, {"build.yaml": kustomization})

    def push(self, *arguments):
        return gate(
            *("flux", "push", self.url, "--kustomization-file", self.root / "build.yaml", "--config", config("flux")),
            *("--offline", f"--source=https://charts.example.com={self.chart.parent}", "--insecure-registry"),
            *arguments,
        )

    def pull(self):
        """The artifact's folder, and what flux says of its origin and digest."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return folder, run("flux", "pull", "artifact", self.url, "--insecure-registry", "--output", folder).exits(0).err

    def applied(self):
        return run("kustomize", "build", self.pull()[0]).exits(0).objects()

    def encrypt(self, name, text, *options):
        need("sops", "age-keygen")
        key = self.folder / "age.key"
        if not key.exists():
            run("age-keygen", "-o", key).exits(0)
        recipient = run("age-keygen", "-y", key).exits(0).out.strip()
        write(self.root, {name: text})
        run("sops", "encrypt", "--in-place", "--age", recipient, *options, self.root / name).exits(0)

    def decrypt(self, file, *options):
        return run("sops", "decrypt", *options, file, env={"SOPS_AGE_KEY_FILE": self.folder / "age.key"}).exits(0).out


@pytest.fixture
def shop(tmp_path, registry):
    return Shop(tmp_path, registry)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def config_map(**data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "extra"}, "data": data}


def mutation(kind, patch, **match):
    rule = {"name": "mark", "match": {"any": [{"resources": {"kinds": [kind]}, **match}]}}
    spec = {"background": False, "rules": [{**rule, "mutate": {"patchStrategicMerge": patch}}]}
    return {"apiVersion": "kyverno.io/v1", "kind": "ClusterPolicy", "metadata": {"name": kind.lower()}, "spec": spec}


def post_rendered(shop, release):
    """The chart's objects after the published post-renderer, by helm and kustomize alone."""
    (renderer,) = release["spec"]["postRenderers"]
    chart = run("helm", "template", "notes", shop.chart, "--namespace=shop").exits(0).out
    files = {"chart.yaml": chart, "kustomization.yaml": {"resources": ["chart.yaml"], **renderer["kustomize"]}}
    return run("kustomize", "build", write(shop.folder / "post", files)).exits(0).objects()


def test_mutations_are_published_and_a_denied_commit_leaves_the_digest(shop):
    digest = shop.push("--output=json").exits(0).json()["digest"]
    origin = shop.pull()[1]
    assert digest in origin and f"main@sha1:{shop.commit}" in origin and "https://git.example.com/shop.git" in origin
    applied = shop.applied()
    web = pod_spec(applied["Deployment/web"])
    notes = pod_spec(post_rendered(shop, applied["HelmRelease/notes"])["Deployment/notes"])
    for pod in (web, notes):
        assert (pod["tolerations"], pod["affinity"]) == (tolerations(SHOP), affinity(SHOP))
    assert web["containers"][0]["env"] == [{"name": "DOMAIN", "value": "shop.example.com"}]
    assert "Deployment/notes" not in applied
    assert run("git", "status", "--porcelain", cwd=shop.root).out == ""

    edit(shop.app / "web.yaml", "      containers:", "      hostNetwork: true\n      containers:")
    commit(shop.root)
    denied = shop.push("--output=json").exits(1)
    assert "hostNetwork" in denied.err and denied.out == ""
    assert digest in shop.pull()[1]


def test_failures_leave_the_digest(shop):
    digest = shop.push("--output=json").exits(0).json()["digest"]
    edit(shop.chart / "templates/deployment.yaml", "      containers:", "      hostPID: true\n      containers:")
    assert "Deployment shop/notes" in shop.push().exits(1).err, "the build's Namespace governs the chart"
    shutil.rmtree(shop.chart)
    assert "HelmRelease shop/notes" in shop.push().exits(2).err
    assert "HelmRelease shop/notes" in shop.push("--audit").exits(2).err
    write(shop.app, {"kustomization.yaml": {"resources": ["absent.yaml"]}})
    assert "absent.yaml" in shop.push().exits(2).err
    write(shop.app, {"kustomization.yaml": {"resources": []}})
    assert "holds no objects" in shop.push().exits(2).err
    assert digest in shop.pull()[1]


def test_each_controller_is_the_user_and_a_random_chart_is_patched(shop):
    edit(
        shop.chart / "templates/deployment.yaml",
        "    metadata:",
        "    metadata:\n      annotations: {r: x{{ randAlpha 9 }}}",
    )
    for controller in ("helm-controller", "kustomize-controller"):
        subjects = [{"kind": "ServiceAccount", "name": controller, "namespace": "flux-system"}]
        policy = mutation("Deployment", {"metadata": {"labels": {"by": controller}}}, subjects=subjects)
        write(shop.folder, {f"policies/{controller}.yaml": {**policy, "metadata": {"name": controller}}})
    built = shop.push("--dry-run", "--policies", shop.folder / "policies").exits(0).objects()
    assert built["Deployment/web"]["metadata"]["labels"]["by"] == "kustomize-controller"
    notes = post_rendered(shop, built["HelmRelease/notes"])["Deployment/notes"]
    assert notes["metadata"]["labels"] == {"by": "helm-controller"}


def test_charts_see_the_version_of_a_snapshot(shop):
    template = json.dumps(config_map(minor="{{ fail .Capabilities.KubeVersion.Minor }}"))
    snapshot = {"apiVersion": "rendergate/v1", "kind": "Snapshot", "spec": {"kubeVersion": "v1.29.4"}}
    write(shop.folder, {"snapshot.yaml": snapshot, "charts/notes/templates/version.yaml": template})
    assert "): 29" in shop.push("--dry-run", "--cluster", shop.folder / "snapshot.yaml").exits(2).err


def test_variables_are_substituted_once(shop):
    write(shop.app, {"extra.yaml": config_map(script="echo $${HOME} ${domain}")})
    shop.push().exits(0)
    in_cluster = list(yaml.safe_load_all((EXAMPLES / "flux/in-cluster.yaml").read_text()))[1]
    in_cluster["spec"]["postBuild"] = {"substitute": {"HOME": "twice"}}
    file = write(shop.folder, {"in-cluster.yaml": in_cluster}) / "in-cluster.yaml"
    built = run("flux", "build", "ks", "shop", "--dry-run", "--kustomization-file", file, "--path", shop.pull()[0])
    assert built.exits(0).objects()["ConfigMap/extra"]["data"] == {"script": "echo ${HOME} shop.example.com"}


SECRET = """\
kind: Secret
apiVersion: v1
metadata:
  namespace: {namespace}
  name: {name}
stringData:
  user: admin
  password: hunter2
"""
ONLY_DATA = "--encrypted-regex=^(data|stringData)$"


def test_encrypted_objects_still_decrypt(shop):
    shop.encrypt("app/kept.yaml", SECRET.format(namespace="shop", name="kept"), ONLY_DATA)
    shop.encrypt("app/moved.yaml", SECRET.format(namespace="other", name="moved"), ONLY_DATA)
    shop.push().exits(0)
    applied = shop.applied()
    for name in ("kept", "moved"):
        # kustomize-controller decrypts the built object as JSON, and ignores the MAC.
        file = write(shop.folder, {"built.json": json.dumps(applied[f"Secret/{name}"])}) / "built.json"
        assert json.loads(shop.decrypt(file, "--ignore-mac"))["stringData"] == {"user": "admin", "password": "hunter2"}
    (kept,) = [file for file in shop.pull()[0].iterdir() if "name: kept" in file.read_text()]
    assert "hunter2" in shop.decrypt(kept)

    policy = write(shop.folder, {"policy.yaml": mutation("Secret", {"metadata": {"labels": {"a": "b"}}})})
    refused = shop.push("--policies", policy / "policy.yaml").exits(1).err
    assert "Secret shop/kept" in refused and "secret/mark would change this SOPS-encrypted object" in refused


@pytest.mark.parametrize("mask", ["**SOPS**", base64.b64encode(b"**SOPS**").decode()])
def test_placeholders_are_refused(shop, mask):
    write(shop.app, {"extra.yaml": config_map(token=mask)})
    assert "ConfigMap shop/extra: data.token holds the placeholder" in shop.push().exits(2).err


def test_encrypted_variable_is_refused_only_where_it_is_used(shop):
    shop.encrypt("facts.yaml", SECRET.format(namespace="flux-system", name="vars"), ONLY_DATA)
    shop.build_with(postBuild={"substitute": {"domain": "x"}, "substituteFrom": [{"kind": "Secret", "name": "vars"}]})
    shop.push("--dry-run", "--cluster", shop.root / "facts.yaml").exits(0)
    write(shop.app, {"extra.yaml": config_map(token="${password:0:3}")})
    refused = shop.push("--cluster", shop.root / "facts.yaml").exits(2).err
    assert "password" in refused and "encrypted" in refused


def test_encrypted_env_file_is_refused(shop):
    shop.encrypt("app/db.env", "password=hunter2\n")
    write(shop.app, {"kustomization.yaml": {"secretGenerator": [{"name": "db", "envs": ["db.env"]}]}})
    assert "Flux could not decrypt it" in shop.push().exits(2).err


def test_unknown_optional_variables_stop_the_push(shop):
    shop.build_with(postBuild={"substituteFrom": [{"kind": "ConfigMap", "name": "overrides", "optional": True}]})
    assert "overrides" in shop.push().exits(2).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--kustomization-file=flux/build.yaml"], "needs the artifact's URL"),
        (["--dry-run"], "needs --kustomization-file"),
        (["--dry-run", "--kustomization-file=flux/cluster.yaml"], "holds no Flux Kustomization"),
        (["--dry-run", "--kustomization-file=flux/build.yaml", "--name=shoe"], "holds the Kustomizations shop"),
        (["--dry-run", "--kustomization-file=flux/build.yaml", "--path=absent"], "is not a folder"),
    ],
)
def test_usage(arguments, message):
    assert message in gate("flux", "push", *arguments, cwd=EXAMPLES).exits(2).err
