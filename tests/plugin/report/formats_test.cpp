#include "engine/document/json_parser.h"
#include "plugin/report/json_text.h"
#include "plugin/report/report.h"
#include "tests/support/gate.h"
#include "tests/support/yaml.h"

namespace rendergate {
namespace {

using enum AppReport::Verdict;

Result latest_tag(const std::string& name = "web") {
  return {.finding = {Status::fail, Severity::denial, Check::policy, "tags", "no-latest", "is latest", "", "pin it"},
          .resource = {"v1", "Pod", "shop", name},
          .path = "spec.image",
          .file = "my app/web.yaml",
          .line = 7,
          .resource_line = 1,
          .app = "shop"};
}

Report repository_report() {
  const Result offline{
      .finding = {Status::unevaluated, Severity::note, Check::render, "", "", "the chart is not cached"},
      .resource = {"argoproj.io/v1alpha1", "Application", "argocd", "db"},
      .app = "db"};
  return {.judgement = {.results = results_of({offline, latest_tag()})},
          .apps = std::vector<AppReport>{{"root", "", "Application", "argocd", "", 0, 0, admitted, 2, "nothing"},
                                         {"db", "", "Application", "", "root", 1, -1, unevaluated, 0, "wrapper"},
                                         {"shop", "", "Application", "", "root", 1, 0, denied, 1, "plugin"}},
          .resource_count = 3};
}

Report report_with(Result result) {
  return {.judgement = {.results = results_of({std::move(result)})}, .resource_count = 1};
}

Json sarif_run(const Report& report) { return parse_json(sarif_report(report, {})).value()["runs"][0]; }

}  // namespace

TEST_CASE("report: text opens with the apps, and denied ones lead the reasons") {
  CHECK(text_report(repository_report(), {}) == R"(denied: 1 of 3 apps, 1 unevaluated

WAVE  APP     KIND         VERDICT      RESOURCES  GATED AT SYNC BY
0     root    Application  admitted     2          nothing
  -1    db    Application  unevaluated  0          wrapper
  0     shop  Application  denied       1          plugin

Denied [tags/no-latest]
  Pod shop/web in app shop (my app/web.yaml:1)
    spec.image  is latest (line 7)
  Fix: pin it.

Unevaluated [render]
  Application argocd/db
    the chart is not cached
)");
}

TEST_CASE("report: a denial outranks an unevaluated app") {
  Report report = repository_report();
  CHECK(exit_code_of(report) == ExitCode::denied);
  report.judgement.results.unlist_if(std::mem_fn(&Result::blocking));
  report.apps->pop_back();
  CHECK(exit_code_of(report) == ExitCode::not_judged);
  CHECK(parse_json(json_report(report, {})).value()["verdict"] == "unevaluated");
  CHECK(text_report(report, {}).starts_with("unevaluated: 1 of 2 apps\n"));
  report.judgement.results = {};
  report.apps->pop_back();
  CHECK(exit_code_of(report) == ExitCode::success);
  CHECK(text_report(report, {}).starts_with("admitted: 1 app, 3 resources\n"));
}

TEST_CASE("report: JSON has only those fields of an app that are set") {
  Report report = repository_report();
  report.apps->front().manifest = yaml("{kind: Application}");
  report.apps->front().objects = Json::array();
  const Json json = parse_json(json_report(report, {})).value();
  CHECK(json["apps"][0] ==
        yaml("{id: root, name: root, kind: Application, namespace: argocd, wave: 0, verdict: admitted, "
             "gatedBy: nothing, manifest: {kind: Application}, objects: []}"));
  CHECK(json["apps"][1] ==
        yaml("{id: db, name: db, kind: Application, parent: root, wave: -1, verdict: unevaluated, gatedBy: wrapper}"));
  CHECK(json["results"][1]["app"] == "shop");
}

TEST_CASE("report: Markdown") {
  CHECK(markdown_report(repository_report(), {}) == R"(## rendergate denied: 1 of 3 apps, 1 unevaluated

| Wave | App | Kind | Verdict | Resources | Gated at sync by |
|--:|---|---|---|--:|---|
| 0 | root | Application | admitted | 2 | nothing |
| -1 | &emsp;db | Application | **unevaluated** | 0 | wrapper |
| 0 | &emsp;shop | Application | **denied** | 1 | plugin |

### To fix

**Denied** `tags/no-latest`

- `Pod shop/web in app shop` (my app/web.yaml:1)
  - `spec.image` is latest (line 7)

Fix: pin it.

**Unevaluated** `render`

- `Application argocd/db`
  - the chart is not cached
)");
}

TEST_CASE("report: users' text stays text in Markdown") {
  Result result = latest_tag();
  result.path = "a`b";
  result.finding.message = "<b>|*\n[x](y) @me #1";
  CHECK(has_substring(markdown_report(report_with(result), {}),
                      R"(  - `` a`b `` \<b\>\|\* \[x\](y) @&#8203;me \#&#8203;1 (line)"));
  result.path = "";
  result.finding.message = "---";
  CHECK(has_substring(markdown_report(report_with(result), {}), "  - &#45;-- (line"));
}

TEST_CASE("report: Markdown fits a comment, and warnings do not crowd out a denial") {
  Report report = repository_report();
  report.judgement.results = {};
  for (int i = 0; i < 2000; ++i) {
    report.apps->insert(report.apps->begin(), {.name = concat("app-", i), .kind = "Application"});
    Result result = latest_tag(concat("web-", i));
    result.finding.rule = concat("rule-", i);
    report.judgement.results.add(result, {.audit = i != 1999});
  }
  const std::string text = markdown_report(report, {});
  CHECK(text.size() < 65536);
  CHECK(has_substring(text, "shop/web-1999"));
  CHECK(has_substring(text, "shop | Application | **denied**"));
  CHECK(has_substring(text, concat("... and ", 2000 - (split(text, "** `tags/rule-").size() - 1), " more items.")));
}

TEST_CASE("report: SARIF") {
  const Json run = sarif_run(repository_report());
  CHECK(run["results"][0]["level"] == "error");
  const Json& result = run["results"][1];
  CHECK(result["ruleIndex"] == 1);
  CHECK(run["tool"]["driver"]["rules"][1]["id"] == "tags/no-latest");
  CHECK(result["message"]["text"] == "Denied: App shop: Pod shop/web: spec.image: is latest. Fix: pin it.");
  CHECK(result["locations"][0]["physicalLocation"] ==
        yaml("{artifactLocation: {uri: my%20app/web.yaml}, region: {startLine: 7}}"));

  Result moved = latest_tag();
  moved.line = 70;
  moved.finding.message = "{0} [a](b)";
  Report twice = report_with(moved);
  twice.judgement.results.add(moved, {});
  const Json results = sarif_run(twice)["results"];
  CHECK(results[0]["partialFingerprints"] == result["partialFingerprints"]);
  CHECK(results[1]["partialFingerprints"] != result["partialFingerprints"]);
  CHECK(has_substring(text_at(results[0], "message", "text"), "{{0}} [a] (b)"));
}

TEST_CASE("report: JUnit") {
  const std::string xml = junit_report(repository_report(), {});
  CHECK(has_substring(xml, R"(<testsuites tests="3" failures="1" errors="1" skipped="0">)"));
  CHECK(has_substring(xml, R"(<testcase classname="root" name="render"/>)"));
  CHECK(has_substring(xml, R"(<testcase classname="shop: Pod shop/web" name="tags/no-latest">)"));

  Result passed = latest_tag();
  passed.finding = {.policy = "tags", .rule = "no-latest"};
  Report audited = report_with(passed);
  audited.judgement.results.add(latest_tag(), {.audit = true});
  CHECK(has_substring(junit_report(audited, {}), R"(<skipped message="Audit: spec.image: is latest. Fix: pin it.">)"));
}

TEST_CASE("report: an app that shares its name is known by its id") {
  Report report = repository_report();
  report.apps->at(1).qualified_name = report.judgement.results.begin()->app = "Application argocd/db";
  CHECK(has_substring(junit_report(report, {}), R"(<testsuites tests="3" failures="1" errors="1" skipped="0">)"));
  CHECK(sarif_run(report)["results"][0]["level"] == "error");
}

TEST_CASE("report: PolicyReport") {
  const std::string stream = policy_report(repository_report(), {});
  const auto documents = split(stream, "---\n");
  REQUIRE(documents.size() == 2);
  CHECK(yaml(std::string(documents[0]))["results"][0]["result"] == "error");
  CHECK(yaml(std::string(documents[1])) == yaml(R"(
apiVersion: wgpolicyk8s.io/v1alpha2
kind: PolicyReport
metadata: {name: rendergate, namespace: shop, labels: {app.kubernetes.io/managed-by: rendergate}}
summary: {pass: 0, fail: 1, warn: 0, error: 0, skip: 0}
results:
  - source: rendergate
    category: policy
    policy: tags
    rule: no-latest
    result: fail
    message: "spec.image: is latest. Fix: pin it."
    resources: [{apiVersion: v1, kind: Pod, namespace: shop, name: web}]
    properties: {blocking: "true", app: shop, location: "my app/web.yaml:7"}
)"));
  CHECK(yaml(policy_report({}, {}))["kind"] == "ClusterPolicyReport");
}

TEST_CASE("lists that are written one element at a time read as if they were whole") {
  const Json long_list = parse_json(R"([{"a": [1, {}], "b": "x\ny"}, 2])").value();
  const Json none = Json::array();
  const auto same = [](const Json& element) { return element; };
  JsonText text;
  const auto frame_with = [](const Json& first, const Json& second) {
    return Json{{"runs", Json::array({Json{{"results", first}}})}, {"empty", second}, {"map", Json::object()}};
  };
  const Json frame = frame_with(text.list(items_of(long_list), same), text.list(items_of(none), same));
  CHECK(text.write(frame) == to_json_text(frame_with(long_list, none), 2) + '\n');
}

}  // namespace rendergate
