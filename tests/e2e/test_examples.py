"""Every example gives what examples/README.md says."""

import re
import shlex

import pytest

from support.examples import APPS, MTYPE, PRE_PROD, SPOT_TOLERATION, affinity, blocking, config, pod_spec, tolerations
from support.programs import EXAMPLES, gate, need


def check(example, app, *arguments):
    return gate("check", "--format=json", "--config", config(example), APPS / app, *arguments)


def test_readme_commands_give_the_verdicts_in_their_comments():
    need("helm", "kustomize")
    env, verdicts = {}, []
    for line in (EXAMPLES / "README.md").read_text().splitlines():
        if export := re.fullmatch(r"export (\w+)=(\S+)", line):
            env[export[1]] = export[2]
        elif line.startswith("unset "):
            del env[line.split()[1]]
        elif line.startswith("rendergate "):
            command, verdict = re.fullmatch(r"rendergate (.*?) +# (admitted|denied).*", line).groups()
            gate(*shlex.split(command), cwd=EXAMPLES, env=env).exits(0 if verdict == "admitted" else 1)
            verdicts.append(verdict)
    assert set(verdicts) == {"admitted", "denied"}


def test_homelab_chart_passes_until_its_tag_is_latest():
    need("helm")
    report = check("homelab", "homelab/notes", "--namespace=notes", "--strict", "--explain").exits(0).json()
    assert len({r["policy"] for r in report["results"] if (r["check"], r["status"]) == ("policy", "pass")}) == 5
    report = check("homelab", "homelab/notes", "--namespace=notes", "--set", "image.tag=latest").exits(1).json()
    assert blocking(report, "policy") == {"disallow-latest-tag"}


def test_homelab_dashboard_breaks_all_five_policies():
    assert blocking(check("homelab", "homelab/dashboard").exits(1).json(), "policy") == {
        "disallow-latest-tag",
        "require-labels",
        "require-readonly-rootfs",
        "require-resource-limits",
        "require-run-as-nonroot",
    }


def test_homelab_backup_passes_only_in_its_excluded_namespace():
    check("homelab", "homelab/nightly-backup").exits(0)
    moved = (APPS / "homelab/nightly-backup/cronjob.yaml").read_text().replace("namespace: backups", "namespace: notes")
    report = gate("check", "--format=json", "--config", config("homelab"), "-", stdin=moved).exits(1).json()
    assert len(blocking(report, "policy")) == 4


@pytest.mark.parametrize(("example", "kept"), [("node-groups", [SPOT_TOLERATION]), ("node-groups-kyverno", [])])
def test_node_groups_place_every_workload(example, kept):
    rendered = gate("render", "--config", config(example), APPS / "node-groups").exits(0)
    placed = {name: (pod_spec(w)["tolerations"], pod_spec(w)["affinity"]) for name, w in rendered.objects().items()}
    on_mtype = (tolerations(MTYPE), affinity(MTYPE))
    assert placed == {
        "Deployment/storefront": (kept + tolerations(PRE_PROD), affinity(PRE_PROD)),
        "Deployment/fp-app": on_mtype,
        "Deployment/fp-async": on_mtype,
        "Deployment/sdg-apiserver": on_mtype,
        "CronJob/fp-cron": on_mtype,
        "StatefulSet/dcluster": on_mtype,
    }
    assert ("spot" in rendered.err) == (not kept), "a lost toleration is warned of"
    assert gate("render", "--config", config(example), "-", stdin=rendered.out).exits(0).out == rendered.out


def test_cni_installer_is_denied_in_a_plain_namespace():
    report = check("cni-installer", "cni-installer/plain/installer.yaml").exits(1).json()
    assert blocking(report, "rule") == {"hostNamespaces", "hostPathVolumes", "privileged"}
    assert all("pod-security.kubernetes.io/enforce" in hint for hint in blocking(report, "hint"))


@pytest.mark.parametrize(("overlay", "namespace"), [("labelled", "cni"), ("kube-system", "kube-system")])
def test_cni_installer_is_admitted(overlay, namespace):
    need("kustomize")
    rendered = gate("render", "--config", config("cni-installer"), APPS / "cni-installer" / overlay).exits(0)
    assert rendered.objects()["DaemonSet/installer"]["metadata"]["namespace"] == namespace


def test_app_of_apps_brings_the_gate_before_the_apps():
    need("helm", "kustomize", "jsonnet")
    follow = ("--follow", "--offline", "--source", f"https://git.example.com/platform.git={EXAMPLES.parent}")
    root = EXAMPLES / "app-of-apps/root.yaml"
    report = gate("check", "--format=json", "--config", config("app-of-apps"), *follow, root).exits(0).json()
    assert [(app["name"], app["wave"], app["verdict"]) for app in report["apps"]] == [
        ("root", 0, "admitted"),
        ("rendergate-config", -2, "admitted"),
        ("rendergate-policies", -1, "admitted"),
        ("cni", 0, "admitted"),
        ("notes", 1, "admitted"),
    ]


def test_node_group_mistakes_are_named():
    facts = config("node-groups").with_name("cluster.yaml")
    said = gate("check", "--cluster", facts, APPS / "node-group-mistakes").exits(0).out
    assert "but is not pinned there" in said
    assert "tolerates only some of its taints: it needs a toleration for dedicated-node-type=mtype" in said
