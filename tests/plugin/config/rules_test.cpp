#include "plugin/config/rules.h"

#include "plugin/render/folder_listing.h"
#include "tests/plugin/files.h"

namespace rendergate {
namespace {

std::string policy_text(std::string_view name) {
  return concat("apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: ", name, "}\n");
}

}  // namespace

TEST_CASE("rules: folders are read recursively, and a file counts once") {
  const Files files({{"rules/b.yaml", policy_text("b")},
                     {"rules/a/a.yml", policy_text("a")},
                     {"rules/.tests/c.yaml", policy_text("c")},
                     {"rules/gate.yaml", "audit: true"}});
  files.link("rules/a/loop", "..");
  const Config config{.policies = {files.at("rules"), files.at("rules/b.yaml")}};
  CHECK(files.places(load_policies(config, {})) == "a@rules/a/a.yml:1 b@rules/b.yaml:1");
}

TEST_CASE("rules: a ConfigMap mount counts once, and a swap is noticed") {
  const Files files({{"mount/..1/a.yaml", policy_text("old")}, {"mount/..2/a.yaml", policy_text("new")}});
  files.link("mount/..data", "..1");
  files.link("mount/a.yaml", "..data/a.yaml");
  CHECK(files.places(load_policies({.policies = {files.at("mount")}}, {})) == "old@mount/a.yaml:1");
  FolderListing listing({});
  listing.add_tree(files.at("mount"), "mount");
  CHECK_FALSE(listing.mount_was_swapped());
  files.link("mount/..data", "..2");
  CHECK(listing.mount_was_swapped());
}

TEST_CASE("rules: paths that cannot be used") {
  const Files files({{"repo/rules/a.yaml", config_map_text("a")}, {"other/a.yaml", policy_text("a")}});
  const auto error = [&](const std::string& path, const std::string& distrust = "") {
    return files.error([&] { load_policies({.policies = {path}}, {files.at("repo"), distrust}); });
  };
  CHECK(error(files.at("none")) == "none: no such file or folder");
  CHECK(error("repo:rules") ==
        "repo:rules holds no policy, so it would admit everything; check the path, or leave it out");
  CHECK(error("repo:../other") == "repo:../other leads outside the repository");
  CHECK(error("repo:rules", "it is not trusted") == "cannot use repo:rules: it is not trusted");
}

TEST_CASE("rules: the Pod Security file of an AdmissionConfiguration is put inline") {
  for (const char* path : {"psa.yaml", "/no/such/node/psa.yaml"}) {
    const Files files(
        {{"psa.yaml", "defaults: {enforce: baseline}"},
         {"admission.yaml", concat("kind: AdmissionConfiguration\nplugins: [{name: PodSecurity, path: ", path, "}]")}});
    CHECK(load_facts({.cluster = {files.at("admission.yaml")}}, {}).at(0).value["plugins"] ==
          yaml("[{name: PodSecurity, configuration: {defaults: {enforce: baseline}}}]"));
  }
}

}  // namespace rendergate
