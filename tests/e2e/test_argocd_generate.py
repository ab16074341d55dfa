"""`argocd generate` in the environment that Argo CD gives a plugin."""

import json
import re

import pytest

from support.examples import APPS, config
from support.files import read, write
from support.native_sources import CASES, FILES
from support.programs import EXAMPLES, ROOT, gate, need

ECHO_CHART = {
    "Chart.yaml": {"apiVersion": "v2", "name": "echo", "version": "1.0.0"},
    "values.yaml": dict.fromkeys("abcde", "chart"),
    "templates/echo.yaml": """\
apiVersion: example.com/v1
kind: Echo
metadata: {name: echo}
release: {{ .Release.Name }}
destination: {{ .Release.Namespace }}
kube: {{ .Capabilities.KubeVersion.Minor | quote }}
widgets: {{ .Capabilities.APIVersions.Has "example.com/v1/Widget" }}
values: {{ toJson .Values }}
""",
}


@pytest.fixture
def repository(tmp_path):
    write(tmp_path, {"rendergate.yaml": {"policies": []}})
    (tmp_path / "repository/apps/web").mkdir(parents=True)
    return tmp_path / "repository"


@pytest.fixture
def chart(repository):
    need("helm")
    return write(repository / "apps/web", ECHO_CHART)


def generate(repository, *parameters, **env):
    environment = {
        "RENDERGATE_CONFIG": repository.parent / "rendergate.yaml",
        "ARGOCD_APP_NAME": "web",
        "ARGOCD_APP_NAMESPACE": "shop",
        "ARGOCD_APP_SOURCE_PATH": "apps/web",
        "ARGOCD_APP_SOURCE_REPO_URL": "https://git.example.com/apps.git",
        "ARGOCD_APP_PARAMETERS": json.dumps(parameters or None),
        "KUBE_VERSION": "1.33",
        "KUBE_API_VERSIONS": "v1,example.com/v1/Widget",
    }
    return gate("argocd", "generate", cwd=repository / "apps/web", env=environment | env)


def echo(repository, *parameters, **env):
    return generate(repository, *parameters, **env).exits(0).objects()["Echo/echo"]


def value_files(*paths):
    return {"name": "helm-value-files", "array": paths}


def test_chart_sees_the_application_and_the_cluster(repository, chart):
    seen = echo(repository, ARGOCD_APP_NAME="team-a_web")
    assert (seen["release"], seen["destination"], seen["kube"], seen["widgets"]) == ("web", "shop", "33", True)


def test_parameters_apply_in_argo_cd_order(repository, chart):
    write(chart, {"first.yaml": dict.fromkeys("bcde", "first")})
    write(repository, {"shared/second.yaml": dict.fromkeys("cde", "second")})
    seen = echo(
        repository,
        {"name": "helm-parameters", "map": {"e": "one,two"}},
        {"name": "helm-values", "string": "d: inline\ne: inline"},
        value_files("first.yaml", "../../shared/second.yaml"),
        {"name": "helm-release-name", "string": "blue"},
    )
    assert seen["values"] == {"a": "chart", "b": "first", "c": "second", "d": "inline", "e": "one,two"}
    assert seen["release"] == "blue"


def test_absolute_value_file_starts_at_the_repository_root(repository, chart):
    write(repository, {"shared/values.yaml": {"a": "shared"}})
    assert echo(repository, value_files("/shared/values.yaml"))["values"]["a"] == "shared"


def test_every_announced_parameter_is_accepted(repository, chart):
    announced = read(ROOT / "argocd-cmp/plugin.yaml")["spec"]["parameters"]["static"]
    empty = {"array": [], "map": {}, "string": ""}
    parameters = [{"name": p["name"], p["collectionType"]: empty[p["collectionType"]]} for p in announced]
    assert echo(repository, *parameters) == echo(repository)


def test_unknown_parameter_is_refused(repository, chart):
    assert "helm-valuefiles" in generate(repository, {"name": "helm-valuefiles", "array": []}).exits(2).err


@pytest.mark.parametrize("path", ["../../../outside.yaml", "link.yaml", "{outside}", "file://{outside}"])
def test_value_files_stay_inside_the_repository(repository, chart, path):
    outside = write(repository.parent, {"outside.yaml": {"a": "private-text"}}) / "outside.yaml"
    if path == "link.yaml":
        (chart / path).symlink_to(outside)
    refused = generate(repository, value_files(path.format(outside=outside))).exits(2)
    assert refused.out == ""
    assert "private-text" not in refused.err


def test_app_cannot_choose_its_config(repository):
    deployment = (APPS / "homelab/dashboard/deployment.yaml").read_text()
    app = write(repository / "apps/web", {"deployment.yaml": deployment, "rendergate.yaml": {"audit": True}})
    lenient = app / "rendergate.yaml"
    denied = generate(repository, RENDERGATE_CONFIG=config("homelab"), ARGOCD_ENV_RENDERGATE_CONFIG=lenient).exits(1)
    assert denied.out == ""


def test_destination_namespace_is_judged_but_not_written(repository):
    cronjob = (APPS / "homelab/nightly-backup/cronjob.yaml").read_text().replace("  namespace: backups\n", "")
    write(repository / "apps/web", {"cronjob.yaml": cronjob})
    generate(repository, RENDERGATE_CONFIG=config("homelab")).exits(1)
    admitted = generate(repository, RENDERGATE_CONFIG=config("homelab"), ARGOCD_APP_NAMESPACE="backups").exits(0)
    assert admitted.objects()["CronJob/nightly-backup"]["metadata"] == {"name": "nightly-backup"}


def test_empty_app_is_left_to_argo_cd(repository):
    assert generate(repository).exits(0).objects() == {}


def test_reasons_are_numbered_lines_within_8_kb(repository):
    deployment = (APPS / "homelab/dashboard/deployment.yaml").read_text()
    copies = {f"{i}.yaml": deployment.replace("name: dashboard", f"name: app-{i}") for i in range(100)}
    write(repository / "apps/web", copies)
    denied = generate(repository, RENDERGATE_CONFIG=config("homelab")).exits(1)
    assert denied.out == ""
    assert len(denied.err.encode()) <= 8192
    summary, *reasons, rest = denied.err.splitlines()
    assert "denied" in summary
    assert [int(re.match(r"\W?(\d+)", reason)[1]) for reason in reasons] == list(range(1, len(reasons) + 1))
    assert len(reasons) + int(re.search(r"(\d+) more", rest)[1]) == 5 * len(copies)


def render_case(repository, path):
    need("helm", "kustomize", "jsonnet")
    (case,) = [case for case in CASES if case.path == path]
    write(repository / "apps", FILES)
    before = {file: file.read_bytes() for file in repository.rglob("*") if file.is_file()}
    environment = {
        "RENDERGATE_CONFIG": repository.parent / "rendergate.yaml",
        "ARGOCD_APP_NAME": path,
        "ARGOCD_APP_SOURCE_PATH": path,
        "ARGOCD_APP_PARAMETERS": json.dumps(case.parameters),
    }
    objects = gate("argocd", "generate", cwd=repository / "apps" / path, env=environment).exits(0).objects()
    assert {file: file.read_bytes() for file in repository.rglob("*") if file.is_file()} == before
    assert sorted(item["metadata"]["name"] for item in objects.values()) == case.names
    return objects


def test_helm_parameters(repository):
    assert render_case(repository, "chart")["ConfigMap/blue"]["data"] == {
        "values": '{"a":"shared","count":1,"note":"a, b","text":"2"}',
        "sees": "elsewhere v1.29.3 true",
    }


def test_kustomize_parameters(repository):
    deployment = render_case(repository, "overlay")["Deployment/a-web-z"]
    assert deployment["metadata"] == {
        "name": "a-web-z",
        "namespace": "default",
        "labels": {"team": "overlay"},
        "annotations": {"app": "overlay"},
    }
    spec = deployment["spec"]
    assert (spec["replicas"], spec["minReadySeconds"], spec["selector"]) == (0, 7, {"matchLabels": {"app": "web"}})
    assert spec["template"]["metadata"]["labels"] == {"app": "web", "team": "overlay"}
    assert spec["template"]["spec"]["containers"][0]["image"] == "example.com/web:overlay"


def test_directory_parameters(repository):
    assert render_case(repository, "plain")["ConfigMap/made"]["data"] == {"all": "plain 3 x 4 lib"}


@pytest.mark.parametrize(
    "parameter",
    [
        {"name": "kustomize-components", "array": ["../../../outside"]},
        {"name": "jsonnet-libs", "array": ["../outside"]},
        {"name": "jsonnet-ext-code", "map": {"a": "importstr '../../../outside/kustomization.yaml'"}},
    ],
    ids=lambda parameter: parameter["name"],
)
def test_parameters_stay_inside_the_repository(repository, parameter):
    write(repository.parent, {"outside/kustomization.yaml": {"kind": "Component"}})
    write(repository / "apps/web", {"kustomization.yaml": {"resources": []}, "main.jsonnet": "[]"})
    assert "leads outside the repository" in generate(repository, parameter).exits(2).err


def test_namespace_labels_that_admit_an_app_are_rendered(repository):
    write(repository.parent, {"rendergate.yaml": {"cluster": [str(EXAMPLES / "cni-installer/cluster.yaml")]}})
    spec = {"hostNetwork": True, "containers": [{"name": "a", "image": "a:1"}]}
    write(
        repository / "apps/web",
        {"a.yaml": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}},
    )
    generate(repository).exits(1)
    labels = {"pod-security.kubernetes.io/enforce": "privileged"}
    admitted = generate(repository, {"name": "namespace-labels", "map": labels}).exits(0)
    assert admitted.objects()["Namespace/shop"]["metadata"] == {
        "name": "shop",
        "labels": labels,
        "annotations": {"argocd.argoproj.io/sync-options": "Prune=false,Delete=false"},
    }


def test_announcement_and_docs_list_the_parameters_of_the_code(repository):
    known = generate(repository, {"name": "?"}).exits(2).err.split("the parameters are ")[1].strip().split(", ")
    announced = read(ROOT / "argocd-cmp/plugin.yaml")["spec"]["parameters"]["static"]
    assert [parameter["name"] for parameter in announced] == known
    assert re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "docs/plugin-parameters.md").read_text(), re.MULTILINE) == known
