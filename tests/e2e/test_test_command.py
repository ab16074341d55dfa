"""`rendergate test` as a black box: finding suites, its reports and its exit codes."""

import json
from xml.etree import ElementTree

import pytest

from support.files import write
from support.programs import gate

POLICY = """\
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: labels}
spec:
  rules:
  - name: team
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      message: a <team> & an owner
      pattern: {metadata: {labels: {team: "?*"}}}
"""
RESOURCES = """\
apiVersion: v1
kind: Pod
metadata: {name: good, labels: {team: a}}
---
apiVersion: v1
kind: Pod
metadata: {name: bad}
"""
TEST = """\
apiVersion: cli.kyverno.io/v1alpha1
kind: Test
policies: [../policy.yaml]
resources: [resources.yaml]
results:
- {policy: labels, rule: team, kind: Pod, resources: [good, bad], result: pass}
"""


@pytest.fixture
def suite(tmp_path):
    write(tmp_path, {"policy.yaml": POLICY, ".tests/resources.yaml": RESOURCES, ".tests/kyverno-test.yaml": TEST})
    return tmp_path


def test_a_failure_shows_want_got_and_the_place(suite):
    out = gate("test", "--fail-only", cwd=suite).exits(1).out
    assert "FAIL  labels/team  Pod default/bad: Want pass, got fail (.tests/kyverno-test.yaml:6)" in out
    assert "default/good" not in out
    assert out.endswith("Test Summary: 1 test passed and 1 test failed\n")


def test_the_selector_chooses_cases(suite):
    assert "1 test passed and 0" in gate("test", ".", "-t", "rule=t*, resource=good", cwd=suite).exits(0).out


def test_json_and_junit_are_all_of_standard_output(suite):
    rows = json.loads(gate("test", "-o", "json", cwd=suite).exits(1).out)
    assert [(row["RESOURCE"], row["RESULT"]) for row in rows] == [
        ("v1/Pod/default/good", "Pass"),
        ("v1/Pod/default/bad", "Fail"),
    ]
    report = ElementTree.fromstring(gate("test", "-o", "junit", cwd=suite).exits(1).out)
    assert (report.get("tests"), report.get("failures")) == ("2", "1")
    assert report.find(".//failure").get("message").startswith("Want pass, got fail")


def test_finding_no_test_fails_only_if_tests_are_required(suite):
    gate("test", "--file-name", "other.yaml", cwd=suite).exits(0)
    assert "no tests" in gate("test", "--file-name", "other.yaml", "--require-tests", cwd=suite).exits(1).err


@pytest.mark.parametrize("arguments", [["missing"], ["-o", "html"], ["-t", "kind=Pod"], ["policy.yaml"]])
def test_what_cannot_be_run_is_exit_2(suite, arguments):
    assert gate("test", *arguments, cwd=suite).exits(2).out == ""
