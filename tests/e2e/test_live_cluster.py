"""What a live cluster prints can be scanned, and its Nodes stay the same from one snapshot to the next."""

import json

import pytest
import yaml

from support.cluster import local_cluster
from support.programs import gate, wait_for

NODE = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "worker"}}


def report_status(cluster, heartbeat):
    ready = {"type": "Ready", "status": "True", "lastHeartbeatTime": heartbeat}
    status = json.dumps({"status": {"allocatable": {"cpu": "2", "pods": "10"}, "conditions": [ready]}})
    cluster.kubectl("patch", "node", "worker", "--subresource=status", "--type=merge", "--patch", status).exits(0)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster("--controllers") as running:
        running.apply(NODE)
        report_status(running, "2026-01-01T00:00:00Z")
        running.kubectl("create", "deployment", "web", "--image=web:1").exits(0)
        running.kubectl("run", "stray", "--image=web:1").exits(0)
        wait_for("the Deployment's pod", lambda: len(running.pods("default")) == 2)
        wait_for("the Node's annotation", lambda: running.get("node", "worker")["metadata"].get("annotations"))
        yield running


def test_a_scan_reports_a_workload_but_not_its_pods(cluster):
    listed = cluster.kubectl("get", "deploy,sts,ds,cronjob,pods", "-A", "-o", "yaml").exits(0).out
    reports = yaml.safe_load_all(gate("check", "-", "--format", "policyreport", stdin=listed).exits(0).out)
    names = {each["name"] for report in reports for result in report["results"] for each in result["resources"]}
    assert names == {"web", "stray"}


def test_a_heartbeat_changes_no_snapshot_and_its_nodes_take_pods(cluster, tmp_path):
    first = gate("snapshot", "--kubeconfig", cluster.kubeconfig).exits(0).out
    report_status(cluster, "2026-01-01T00:01:00Z")
    assert gate("snapshot", "--kubeconfig", cluster.kubeconfig).exits(0).out == first

    (tmp_path / "facts.yaml").write_text(first)
    pod = cluster.kubectl("run", "new", "--image=web:1", "--dry-run=client", "-o", "yaml").exits(0).out
    options = ("--cluster", tmp_path / "facts.yaml", "--cluster-complete", "--format", "json")
    assert gate("check", "-", *options, stdin=pod).exits(0).json()["placements"][0]["nodes"] == ["worker"]


def test_a_snapshot_holds_an_admission_policy_with_its_binding_and_parameter(cluster):
    rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["statefulsets"]}
    policy = {
        "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"},
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": "params.data.open == 'yes'"}],
    }
    reference = {"name": "switch", "namespace": "default", "parameterNotFoundAction": "Deny"}
    binding = {"policyName": "closed", "validationActions": ["Deny"], "paramRef": reference}
    common = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "closed"}}
    cluster.kubectl("create", "configmap", "switch", "--from-literal=open=no").exits(0)
    cluster.apply({**common, "kind": "ValidatingAdmissionPolicy", "spec": policy})
    cluster.apply({**common, "kind": "ValidatingAdmissionPolicyBinding", "spec": binding})

    held = gate("snapshot", "--kubeconfig", cluster.kubeconfig).exits(0).objects()
    assert {"ValidatingAdmissionPolicy/closed", "ValidatingAdmissionPolicyBinding/closed"} <= held.keys()
    assert held["ConfigMap/switch"]["data"] == {"open": "no"}
