"""The binary as a KRM function, in real kustomize and on its own."""

import json

import pytest
import yaml

from support.examples import APPS, PRE_PROD, affinity, config, pod_spec
from support.files import read, write
from support.manifests import NO_ANNOTATIONS, REPLACE_ANNOTATIONS, TRICKY, as_kubernetes_reads
from support.programs import EXAMPLES, gate, need, run

ENABLED = ("--enable-alpha-plugins", "--enable-exec")
STOREFRONT = read(APPS / "node-groups/storefront.yaml")
DASHBOARD = read(APPS / "homelab/dashboard/deployment.yaml")
INSTALLER = list(yaml.safe_load_all((APPS / "cni-installer/plain/installer.yaml").read_text()))
CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}
LATEST_TAG = "Give every image a tag other than latest."


def function(spec=None, **declaration):
    annotations = {"config.kubernetes.io/function": json.dumps({"exec": {"path": "rendergate", **declaration}})}
    metadata = {"name": "gate", "annotations": annotations}
    return {"apiVersion": "rendergate/v1", "kind": "Gate", "metadata": metadata, **({"spec": spec} if spec else {})}


def app(folder, objects, declared=None, fields=("transformers",), **kustomization):
    kustomization = {"resources": ["all.yaml"], **{field: ["gate.yaml"] for field in fields}, **kustomization}
    return write(
        folder, {"all.yaml": objects, "gate.yaml": declared or function(), "kustomization.yaml": kustomization}
    )


def build(folder, operators=None):
    need("kustomize")
    return run("kustomize", "build", *ENABLED, folder, env={"RENDERGATE_CONFIG": operators or ""})


def call(items, *arguments, operators=None, **more):
    request = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items, **more}
    return gate(*arguments, stdin=json.dumps(request), env={"RENDERGATE_CONFIG": operators or ""})


def marked(item, annotations):
    return {**item, "metadata": {**item["metadata"], "annotations": annotations}}


@pytest.mark.parametrize(
    "declared",
    [
        function({"config": str(config("node-groups"))}),
        function({"policies": [str(EXAMPLES / "node-groups/policies")], "cluster": "facts.yaml"}),
        function(args=["--config", str(config("node-groups"))]),
        function(args=["kustomize", "function", f"--config={config('node-groups')}"]),
    ],
    ids=["config", "policies", "option", "command"],
)
def test_transformer_mutates(tmp_path, declared):
    write(tmp_path, {"facts.yaml": CONFIG_MAP})
    (built,) = build(app(tmp_path, [STOREFRONT], declared)).exits(0).objects().values()
    assert pod_spec(built)["affinity"] == affinity(PRE_PROD)
    assert built["metadata"] == STOREFRONT["metadata"]


@pytest.mark.parametrize("field", ["transformers", "validators"])
def test_denial_fails_the_build(tmp_path, field):
    folder = app(tmp_path, [DASHBOARD], fields=[field], buildMetadata=["originAnnotations"])
    failed = build(folder, config("homelab")).exits(1)
    assert failed.out == ""
    assert "Deployment dashboard/dashboard (all.yaml)" in failed.err
    assert LATEST_TAG in failed.err


def test_validator_admits(tmp_path):
    """kustomize takes its own marks for a validator's change, unless a function has already run."""
    folder = app(tmp_path, [STOREFRONT], fields=["transformers", "validators"])
    assert build(folder, config("cni-installer")).exits(0).objects() == {"Deployment/storefront": STOREFRONT}


@pytest.mark.parametrize(("policy", "annotations"), [(NO_ANNOTATIONS, None), (REPLACE_ANNOTATIONS, {"team": "a"})])
def test_kustomizes_annotations_are_unseen_and_survive(tmp_path, policy, annotations):
    """Without them kustomize could neither add the hash to the ConfigMap's name nor follow the renaming."""
    workload = json.loads(json.dumps(STOREFRONT))
    pod_spec(workload)["volumes"] = [{"name": "settings", "configMap": {"name": "settings"}}]
    write(tmp_path, {"policy.yaml": policy})
    generator = [{"name": "settings", "literals": ["a=b"]}]
    declared = function({"policies": "policy.yaml"})
    folder = app(tmp_path, [workload], declared, namePrefix="p-", namespace="shop", configMapGenerator=generator)
    settings, deployment = build(folder).exits(0).objects().values()
    assert settings["metadata"]["name"].startswith("p-settings-")
    assert pod_spec(deployment)["volumes"][0]["configMap"]["name"] == settings["metadata"]["name"]
    assert settings["metadata"].get("annotations") == annotations


def test_references_are_judged_before_kustomize_renames_them(tmp_path):
    account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "web", "namespace": "pre-prod"}}
    workload = json.loads(json.dumps(STOREFRONT))
    pod_spec(workload)["serviceAccountName"] = "web"
    built = build(app(tmp_path, [account, workload], namePrefix="p-"), config("cni-installer")).exits(0)
    assert pod_spec(built.objects()["Deployment/p-storefront"])["serviceAccountName"] == "p-web"
    assert "spec.template.spec.serviceAccountName" in built.err


def test_values_come_back_unchanged(tmp_path):
    need("helm")
    objects = run("helm", "template", "web", TRICKY, "--include-crds").exits(0).out
    # kustomize cannot read a number as a key.
    objects = objects.replace("8080:", "'8080':")
    expected = as_kubernetes_reads(build(app(tmp_path, objects, fields=[])).exits(0).out)
    assert len(expected) == 4
    assert as_kubernetes_reads(build(app(tmp_path, objects), config("cni-installer")).exits(0).out) == expected


@pytest.mark.parametrize(("mark", "code"), [("true", 1), ("false", 0)])
def test_a_local_item_is_no_fact(tmp_path, mark, code):
    metadata = {"name": "cni", "labels": {"pod-security.kubernetes.io/enforce": "privileged"}}
    namespace = marked({**INSTALLER[0], "metadata": metadata}, {"config.kubernetes.io/local-config": mark})
    done = build(app(tmp_path, [namespace, INSTALLER[1]]), config("cni-installer")).exits(code)
    assert ("hostNetwork is true" in done.err and "denied" in done.err) == (code == 1)


def test_a_local_item_is_returned_in_its_place_unjudged():
    local = marked(DASHBOARD, {"config.kubernetes.io/local-config": "true"})
    items = [local, marked(CONFIG_MAP, {"internal.config.kubernetes.io/index": "1"}), local]
    assert yaml.safe_load(call(items, operators=config("homelab")).exits(0).out)["items"] == items


@pytest.mark.parametrize(
    ("declared", "reason"),
    [
        (function({"config": "lax.yaml"}), 'may not set "config"'),
        (function({"cluster": ["all.yaml"]}), 'may not set "cluster"'),
        (function({"namespace": "kube-system"}), 'may not set "namespace"'),
        (function(args=["--audit"]), 'may not set "audit"'),
        (function({"audit": True}), "spec.audit: unknown field"),
        ({**function(), "audit": True}, "audit: unknown field"),
        (function(envs=["RENDERGATE_CONFIG=/dev/null"]), "exec.envs may not be set"),
    ],
)
def test_the_operator_sets_the_rules(tmp_path, declared, reason):
    write(tmp_path, {"lax.yaml": {"audit": True}})
    assert reason in build(app(tmp_path, [DASHBOARD], declared), config("homelab")).exits(1).err


def test_the_operators_config_is_not_read_from_the_app(tmp_path):
    write(tmp_path, {"rendergate.yaml": {"audit": True}})
    assert "must be an absolute path" in build(app(tmp_path, [DASHBOARD]), "rendergate.yaml").exits(1).err


def test_without_rules_nothing_is_admitted(tmp_path):
    assert "there are no rules to judge by" in build(app(tmp_path, [CONFIG_MAP])).exits(1).err


def test_nothing_is_gated_twice(tmp_path):
    need("kustomize")
    write(
        tmp_path,
        {
            "rendergate.yaml": {
                "policies": [str(EXAMPLES / "homelab/policies")],
                "kustomize": {"buildOptions": list(ENABLED)},
            }
        },
    )
    env = {"RENDERGATE_CONFIG": tmp_path / "rendergate.yaml"}
    denied = gate("check", app(tmp_path / "app", [DASHBOARD]), env=env).exits(1)
    assert denied.out.count(LATEST_TAG) == 1


def test_denial_has_results_and_no_items():
    item = marked(DASHBOARD, {"internal.config.kubernetes.io/path": "apps/dashboard.yaml"})
    answer = yaml.safe_load(call([item], operators=config("homelab")).exits(1).out)
    assert (answer["apiVersion"], answer["kind"], answer["items"]) == ("config.kubernetes.io/v1", "ResourceList", [])
    (result,) = [each for each in answer["results"] if each["tags"]["policy"] == "disallow-latest-tag"]
    assert LATEST_TAG in result["message"]
    assert result["severity"] == "error"
    assert result["resourceRef"] == {"apiVersion": "apps/v1", "kind": "Deployment", **DASHBOARD["metadata"]}
    assert result["field"] == {"path": "spec.template.spec.containers[dashboard].image"}
    assert result["file"] == {"path": "apps/dashboard.yaml"}


def test_audit_gives_warnings_and_the_items():
    answer = yaml.safe_load(call([DASHBOARD], "--audit", "--config", config("homelab")).exits(0).out)
    assert answer["items"] == [DASHBOARD]
    assert {result["severity"] for result in answer["results"]} == {"warning"}


def test_fn_run_takes_settings_and_keeps_results(tmp_path):
    need("kustomize")
    folder = write(tmp_path / "app", {"all.yaml": DASHBOARD})
    before = (folder / "all.yaml").read_text()
    options = ("--enable-exec", "--exec-path=rendergate", f"--results-dir={tmp_path}")
    run("kustomize", "fn", "run", folder, *options, "--", f"config={config('homelab')}", cwd=tmp_path).exits(1)
    assert "disallow-latest-tag" in {result["tags"]["policy"] for result in read(tmp_path / "results-0.yaml")}
    assert (folder / "all.yaml").read_text() == before


@pytest.mark.parametrize(
    ("items", "reason"),
    [([], "holds no objects"), ({"a": 1}, "items: must be a list"), (["text"], "a manifest must be a map")],
)
def test_bad_items_are_exit_2(items, reason):
    failed = call(items, operators=config("homelab")).exits(2)
    assert failed.out == ""
    assert reason in failed.err


def test_function_needs_a_resource_list():
    assert "must be one ResourceList" in gate("kustomize", "function", stdin=json.dumps(CONFIG_MAP)).exits(2).err
