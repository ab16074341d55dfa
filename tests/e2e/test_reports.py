"""The reports for CI, as files that other programs read."""

import shlex
from xml.etree import ElementTree

import pytest
import yaml

from support.examples import APPS, config
from support.programs import ROOT, gate

INSTALLER = APPS / "cni-installer/plain/installer.yaml"


def check(*arguments):
    return gate("check", "--config", config("cni-installer"), INSTALLER, *arguments, cwd=ROOT)


@pytest.mark.parametrize("name", ["text", "json", "markdown", "sarif", "junit", "policyreport"])
def test_output_file_is_written_beside_the_text_report(tmp_path, name):
    file = tmp_path / "report"
    assert check("--format", name, "--output-file", file).exits(1).out == check().out
    assert file.read_text() == check("--format", name).exits(1).out
    assert list(tmp_path.iterdir()) == [file]


def test_output_file_keeps_its_link_and_permissions(tmp_path):
    file, link = tmp_path / "report", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    check("--output-file", link).exits(1)
    assert file.read_text().startswith("denied")
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_failure_writes_nothing(tmp_path):
    failed = check("--output-file", tmp_path / "missing/report").exits(2)
    assert failed.out == ""
    assert "missing/report: No such file or directory" in failed.err
    file = tmp_path / "report"
    file.write_text("old")
    check("--output-file", file, "--policies", tmp_path / "missing").exits(2)
    assert file.read_text() == "old"


def test_sarif_points_to_the_line_by_a_relative_path():
    results = check("--format=sarif").json()["runs"][0]["results"]
    result = next(result for result in results if result["ruleId"] == "baseline:latest/hostNamespaces")
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == str(INSTALLER.relative_to(ROOT))
    assert "hostNetwork: true" in INSTALLER.read_text().splitlines()[place["region"]["startLine"] - 1]


def test_junit_and_policyreport_list_passes():
    arguments = ["check", "--config", config("homelab"), APPS / "homelab/nightly-backup"]
    passes = gate(*arguments, "--format=json").json()["summary"]["pass"]
    reports = yaml.safe_load_all(gate(*arguments, "--format=policyreport").exits(0).out)
    assert sum(report["summary"]["pass"] for report in reports) == passes > 0
    cases = ElementTree.fromstring(gate(*arguments, "--format=junit").exits(0).out).iter("testcase")
    assert any(len(case) == 0 and case.attrib["classname"].startswith("CronJob ") for case in cases)


def test_the_pre_commit_hook_fails_on_a_denial():
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    gate(*shlex.split(hook["entry"])[1:], INSTALLER, "--config", config("cni-installer")).exits(1)
