#include "plugin/render/renderers.h"

#include "tests/plugin/files.h"

namespace rendergate {

TEST_CASE("directory: what is read and what is skipped") {
  const Files files({{"app/a.yaml", config_map_text("a")},
                     {"app/b.json", R"({"apiVersion": "v1", "kind": "List", "items": [{"metadata": {"name": "b"}}]})"},
                     {"app/skip.yaml", "# +argocd:skip-file-rendering\n" + config_map_text("skip")},
                     {"app/values.yaml", "replicas: 2"},
                     {"app/notes.txt", config_map_text("notes")},
                     {"app/broken.yaml", "a: ["},
                     {"app/sub/c.yml", config_map_text("c")}});
  const Render flat = render_path(files.at("app"), {});
  CHECK(files.places(flat.documents) == "a@app/a.yaml:1 b@app/b.json:1");
  REQUIRE(flat.warnings.size() == 1);
  CHECK(has_substring(flat.warnings[0], "app/broken.yaml"));
  CHECK(files.places(render_path(files.at("app"), {.directory = {.recurse = true}}).documents) ==
        "a@app/a.yaml:1 b@app/b.json:1 c@app/sub/c.yml:1");
}

TEST_CASE("directory: a broken manifest is never skipped") {
  const Files files(
      {{"broken/a.yaml", "apiVersion: v1\nkind: ["}, {"kindless/a.yaml", "apiVersion: v1\nmetadata: {name: a}"}});
  CHECK(files.error([&] { render_path(files.at("broken"), {}); }).starts_with("broken/a.yaml:"));
  CHECK(render_path(files.at("kindless"), {}).documents.size() == 1);
}

TEST_CASE("renderers: Helm options are not dropped on an app that is no chart") {
  const Files files({{"a.yaml", config_map_text("a")}});
  CHECK(files.error([&] { render_path(files.at("a.yaml"), {.helm = {.assignments = {"a=b"}}}); }) ==
        R"(Helm values and a release name need a chart, but "a.yaml" is a file)");
}

TEST_CASE("renderers: an app stays inside its repository") {
  const Files files({{"outside/a.yaml", config_map_text("a")},
                     {"repo/plain/b.yaml", config_map_text("b")},
                     {"repo/chart/Chart.yaml", "name: chart"},
                     {"repo/overlay/kustomization.yaml", "resources: [../base]"},
                     {"repo/base/kustomization.yaml", "resources: [../../outside]"},
                     {"repo/code/main.jsonnet", "import /* a */ 'lib.libsonnet'"},
                     {"repo/code/lib.libsonnet", "importstr '../../outside/a.yaml'"}});
  files.link("repo/plain/a.yaml", "../../outside/a.yaml");
  files.link("repo/chart/files", "../../outside");
  const StringMap cases{{"repo/plain", "repo/plain/a.yaml"},
                        {"repo/chart", "the symbolic link repo/chart/files"},
                        {"repo/overlay", R"(repo/base/kustomization.yaml: "../../outside")"},
                        {"repo/code", R"(lib.libsonnet: the import "../../outside/a.yaml")"}};
  for (const auto& each : cases) {
    CHECK(files.error([&] { render_path(files.at(each.first), {.boundary = Boundary(files.at("repo"))}); }) ==
          each.second + " leads outside the repository");
  }
}

TEST_CASE("helm: documents name their template, and only pure test hooks are left out") {
  const Documents rendered = read_helm_output(R"(---
# Source: demo/crds/all.yaml
metadata: {name: a}
---
metadata: {name: b}
---
# Source: demo/templates/test.yaml
metadata: {name: test, annotations: {helm.sh/hook: test}}
---
# Source: demo/charts/db/templates/job.yaml
metadata: {name: both, annotations: {helm.sh/hook: "test, pre-install"}}
)",
                                              "web");
  CHECK(Files().places(rendered) == "a@web/crds/all.yaml b@web/crds/all.yaml both@web/charts/db/templates/job.yaml");
}

}  // namespace rendergate
