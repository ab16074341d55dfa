"""check --base: what a change does, and the reports on it."""

import shutil
from xml.etree import ElementTree

import pytest
import yaml

from support.files import commit, write
from support.objects import FOLLOW, application, chart, config_map, container_policy, deployment, no_latest
from support.programs import gate, need, run

RULES = ("--policies", "policies.yaml")


@pytest.fixture
def repo(tmp_path):
    """A commit with one old finding, and a working tree that fixes another and adds a third."""
    folder = tmp_path / "repo"
    old = [deployment("old", image="app:latest"), deployment("mended", image="app:latest"), deployment("broken")]
    commit(write(folder, {"app/all.yaml": old, "policies.yaml": no_latest()}))
    return write(folder, {"app/all.yaml": [deployment("broken", image="app:latest"), old[0], deployment("mended")]})


def check(folder, *arguments, path="app", **options):
    return gate("check", path, "--base", "HEAD", *arguments, cwd=folder, **options)


def changes(result):
    return {each["resource"]["name"]: each["change"] for each in result.json()["results"]}


def files_of(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def test_new_findings_lead_then_the_diff_and_old_ones_are_counted(repo):
    out = check(repo, *RULES).exits(1).out
    assert out.startswith(
        """denied: 1 of 3 resources
Against HEAD: 1 new finding, 1 existing, 1 fixed; 2 objects differ.

Denied [no-latest/check] Follow no-latest.
  Deployment shop/broken (app/all.yaml:1)
"""
    )
    assert "-      - image: app:1\n+      - image: app:latest\n" in out
    assert out.endswith(
        "Existing, so not blocking: no-latest (1). 1 of them would still stop a sync.\n"
        "Fixed by this change: no-latest (1).\n"
    )
    assert "shop/old" not in out
    assert "shop/old" in check(repo, *RULES, "--explain").out


def test_every_format_carries_the_change(repo):
    def report(name):
        return check(repo, *RULES, "--format", name).exits(1)

    assert changes(report("json")) == {"broken": "new", "old": "existing", "mended": "fixed"}
    states = [(each["baselineState"], each["level"]) for each in report("sarif").json()["runs"][0]["results"]]
    assert states == [("new", "error"), ("unchanged", "warning"), ("absent", "none")]
    junit = ElementTree.fromstring(report("junit").out)
    assert sorted(each.get("value") for each in junit.iter("property")) == ["existing", "fixed", "new"]
    assert junit.get("failures") == "1"
    results = next(yaml.safe_load_all(report("policyreport").out))["results"]
    assert {(each["properties"].get("change"), each["result"]) for each in results} >= {
        ("new", "fail"),
        ("fixed", "pass"),
    }
    markdown = report("markdown").out
    assert markdown.index("### To fix") < markdown.index("```diff") < markdown.index("<summary>Existing")


def test_neither_the_checkout_nor_its_index_is_written(repo):
    run("git", "config", "core.splitIndex", "true", cwd=repo).exits(0)
    before = files_of(repo)
    check(repo, *RULES).exits(1)
    assert files_of(repo) == before


def test_it_works_from_any_folder(repo, tmp_path):
    expected = {"broken": "new", "old": "existing", "mended": "fixed"}
    json = ("--format", "json")
    assert changes(check(repo / "app", "--policies", "../policies.yaml", *json, path=".")) == expected
    assert changes(check(tmp_path, "--policies", "repo/policies.yaml", *json, path=repo / "app")) == expected
    write(tmp_path, {"gate.yaml": {"policies": ["repo/policies.yaml"]}})
    assert changes(check(repo, "--config", "../gate.yaml", *json)) == expected


def test_a_shallow_clone_is_told_how_to_fetch_its_base(repo, tmp_path):
    base = run("git", "rev-parse", "HEAD", cwd=repo).out.strip()
    commit(repo)
    run("git", "clone", "--depth=1", f"file://{repo}", "clone", cwd=tmp_path).exits(0)
    clone = tmp_path / "clone"
    fetch = gate("check", "app", "--base", base, cwd=clone).exits(2).err.split("run: ")[1].split()
    run(*fetch, cwd=clone).exits(0)
    assert changes(gate("check", "app", *RULES, "--base", base, "--format", "json", cwd=clone))["old"] == "existing"


def test_a_finding_is_new_once_its_policy_enforces(tmp_path):
    commit(write(tmp_path, {"app/web.yaml": deployment(image="app:latest"), "policies.yaml": no_latest("Audit")}))
    write(tmp_path, {"policies.yaml": no_latest()})
    result = check(tmp_path, *RULES, "--format", "json").exits(1)
    assert changes(result) == {"web": "new"}
    assert result.json()["ruleFiles"] == ["policies.yaml"]


def test_a_policy_that_is_not_committed_yet_did_not_judge_the_base(tmp_path):
    commit(write(tmp_path, {"app/web.yaml": deployment(image="app:latest")}))
    write(tmp_path, {"policies.yaml": no_latest()})
    assert changes(check(tmp_path, *RULES, "--format", "json").exits(1)) == {"web": "new"}


def test_facts_that_a_job_wrote_serve_both_runs(tmp_path):
    commit(write(tmp_path, {"app/web.yaml": deployment(securityContext={"privileged": True})}))
    labels = {"pod-security.kubernetes.io/enforce": "baseline"}
    write(
        tmp_path,
        {"facts.yaml": {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop", "labels": labels}}},
    )
    result = check(tmp_path, "--cluster", "facts.yaml", "--format", "json").exits(0)
    assert changes(result) == {"web": "existing"}
    assert result.json()["ruleFiles"] == []


def test_an_app_with_the_same_inputs_is_rendered_once(tmp_path):
    need("helm", "kustomize")
    folder = tmp_path / "repo"
    files = {"root/apps.yaml": [application(name) for name in "abc"], **chart("a"), **chart("b")}
    commit(write(folder, {**files, "c/kustomization.yaml": {"resources": ["web.yaml"]}, "c/web.yaml": deployment()}))
    write(folder, {"b/values.yaml": "tag: two\n"})
    for tool in ("helm", "kustomize"):
        write(tmp_path, {f"bin/{tool}": f'#!/bin/sh\necho "$1" >>{tmp_path}/calls\nexec {shutil.which(tool)} "$@"\n'})
        (tmp_path / "bin" / tool).chmod(0o755)
    path = f"{tmp_path / 'bin'}:/usr/bin:/bin"
    result = check(
        folder, "--follow", *FOLLOW, "--no-render-cache", "--format", "json", path="root", env={"PATH": path}
    )
    assert [each["app"] for each in result.exits(0).json()["diffs"]] == ["b"]
    calls = (tmp_path / "calls").read_text().split()
    assert (calls.count("template"), calls.count("build")) == (3, 1)


def test_a_file_that_a_transformer_reads_is_an_input_of_the_build(tmp_path):
    need("kustomize")
    patcher = {"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": {"name": "p"}, "path": "patch.yaml"}
    kustomization = {"resources": ["map.yaml"], "transformers": ["patcher.yaml"]}
    files = {"kustomization.yaml": kustomization, "map.yaml": config_map(), "patcher.yaml": patcher}
    write(tmp_path / "app", {**files, "patch.yaml": config_map(colour="blue")})
    commit(tmp_path)
    write(tmp_path / "app", {"patch.yaml": config_map(colour="green")})
    assert "-  colour: blue\n+  colour: green\n" in check(tmp_path).exits(0).out


@pytest.mark.parametrize(
    ("annotations", "warnings"),
    [
        ({}, 1),
        ({"argocd.argoproj.io/sync-options": "Delete=false"}, 1),
        ({"argocd.argoproj.io/sync-options": "Delete=false, Prune=false"}, 0),
        ({"kustomize.toolkit.fluxcd.io/prune": "disabled"}, 0),
    ],
)
def test_a_removed_namespace_warns_unless_it_was_marked_to_stay(tmp_path, annotations, warnings):
    old = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "old", "annotations": annotations}}
    commit(write(tmp_path, {"app/all.yaml": [old, config_map()]}))
    write(tmp_path, {"app/all.yaml": config_map()})
    results = check(tmp_path, "--format=json").exits(0).json()["results"]
    assert [each["policy"] for each in results] == ["prune"] * warnings


@pytest.mark.parametrize(("mark", "value"), [("ssa", "Ignore"), ("reconcile", "disabled")])
def test_an_object_that_flux_is_told_to_leave_alone_is_not_taken_for_removed(tmp_path, mark, value):
    need("kustomize")
    source = {"kind": "GitRepository", "name": "flux-system"}
    kustomization = {
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"name": "shop", "namespace": "flux-system"},
        "spec": {"interval": "1h", "path": "./shop", "prune": True, "sourceRef": source},
    }
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}
    commit(write(tmp_path, {"root/apps.yaml": kustomization, "shop/all.yaml": [namespace, config_map()]}))
    namespace["metadata"]["annotations"] = {f"kustomize.toolkit.fluxcd.io/{mark}": value}
    write(tmp_path, {"shop/all.yaml": [namespace, config_map(colour="blue")]})
    stand_in = ("--source", "GitRepository/flux-system/flux-system=.")
    report = check(tmp_path, "--follow", *stand_in, "--format=json", path="root").exits(0).json()
    assert [(each["resource"]["kind"], each["action"]) for each in report["diffs"]] == [("ConfigMap", "changed")]
    assert "prune" not in [each["policy"] for each in report["results"]]


def test_an_app_that_breaks_is_not_taken_for_removed(tmp_path):
    files = {"root/apps.yaml": application("shop"), "shop/web.yaml": deployment(image="app:latest")}
    commit(write(tmp_path, {**files, "policies.yaml": no_latest()}))
    write(tmp_path, {"shop/web.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: [\n"})
    report = check(tmp_path, "--follow", *FOLLOW, *RULES, "--format", "json", path="root").exits(2).json()
    assert report["diffs"] == []
    assert [(each["status"], each["change"]) for each in report["results"]] == [("unevaluated", "new")]


def test_an_unevaluated_app_fails_the_run_once_its_values_change(tmp_path):
    far = {"repoURL": "https://far.example", "chart": "db", "helm": {"valueFiles": ["$own/db.yaml"]}}
    app = application("db")
    app["spec"]["sources"] = [far, {"repoURL": app["spec"].pop("source")["repoURL"], "ref": "own"}]
    commit(write(tmp_path, {"root/apps.yaml": app, "db.yaml": "size: 1\n"}))
    check(tmp_path, "--follow", *FOLLOW, path="root").exits(0)
    write(tmp_path, {"db.yaml": "size: 2\n"})
    check(tmp_path, "--follow", *FOLLOW, path="root").exits(2)


def test_an_object_that_moves_to_another_app_still_has_its_old_object(tmp_path):
    web = deployment()
    files = {
        "root/apps.yaml": [application("a"), application("b")],
        "a/map.yaml": config_map("a"),
        "b/map.yaml": config_map("b"),
    }
    commit(write(tmp_path, {**files, "a/web.yaml": web}))
    (tmp_path / "a/web.yaml").unlink()
    web["spec"]["selector"]["matchLabels"]["tier"] = "front"
    write(tmp_path, {"b/web.yaml": web})
    assert "immutable" in check(tmp_path, "--follow", *FOLLOW, path="root").exits(1).out


def test_a_finding_of_a_chart_names_its_values(tmp_path):
    need("helm")
    app = application("web")
    app["spec"]["source"]["helm"] = {"valueFiles": ["prod.yaml"]}
    write(
        tmp_path,
        {**chart("web"), "web/prod.yaml": "tag: latest\n", "root/apps.yaml": app, "policies.yaml": no_latest()},
    )
    out = gate("check", "root", "--follow", *FOLLOW, *RULES, cwd=tmp_path).exits(1).out
    assert "(web/templates/pod.yaml, values in web/prod.yaml)" in out


def test_a_kustomization_with_charts_is_told_which_key_to_set(tmp_path):
    need("kustomize")
    write(tmp_path, {"kustomization.yaml": {"helmCharts": [{"name": "web"}]}})
    assert "kustomize: {buildOptions: [--enable-helm]}" in gate("check", tmp_path).exits(2).err


@pytest.mark.parametrize("apps", [0, 10, 200])
def test_five_policies_that_200_workloads_fail_fit_in_60_lines(tmp_path, apps):
    fields = ["resources", "livenessProbe", "readinessProbe", "securityContext", "lifecycle"]
    policies = [container_policy(f"need-{key.lower()}", {key: {"set": "?*"}}) for key in fields]
    nodes = [{"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"node-{i}"}} for i in range(100)]
    files = {f"app-{i % (apps or 1)}/web-{i}.yaml": deployment(f"web-{i}", f"team-{i % 7}") for i in range(200)}
    declared = [application(f"app-{i}") for i in range(apps)]
    write(tmp_path, {**files, "root/apps.yaml": declared, "policies.yaml": policies, "nodes.yaml": nodes})
    target = ("root", "--follow", *FOLLOW) if apps else ("app-0",)
    lines = gate("check", *target, *RULES, "--cluster", "nodes.yaml", cwd=tmp_path).exits(1).out.splitlines()
    assert len(lines) <= 60
    assert max(map(len, lines)) < 160
    assert sum(line.startswith("Denied [need-") and "200 resources" in line for line in lines) == 5


@pytest.mark.parametrize("start", ["above", "absolute"])
def test_a_discovered_folder_is_the_same_app_by_any_path(tmp_path, start):
    need("kustomize")
    app = {"web/all.yaml": deployment(image="app:latest"), "web/kustomization.yaml": {"resources": ["all.yaml"]}}
    commit(write(tmp_path / "repo", app))
    write(tmp_path, {"policies.yaml": no_latest()})
    path = "repo" if start == "above" else tmp_path / "repo"
    result = check(tmp_path, "--discover", *RULES, "--format=json", path=path).exits(0)
    assert changes(result) == {"web": "existing"}
    assert not result.json()["diffs"]
