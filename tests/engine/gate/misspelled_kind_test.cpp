#include "tests/support/gate.h"
#include "tests/support/yaml.h"

namespace rendergate {

TEST_CASE("a misspelled kind or group is denied, not passed unjudged") {
  const auto with = [](std::string_view from, std::string_view to) {
    return results_text(judge_yaml({.manifests = replace_all(web_deployment(), from, to)}));
  };
  CHECK(with("Deployment", "DEPLOYMENT") ==
        "fail! kube-apiserver/schema kind: apps/v1 has no such kind; did you mean Deployment of the apps group?");
  CHECK(with("apps/v1", "v1") ==
        "fail! kube-apiserver/schema kind: v1 has no such kind; did you mean Deployment of the apps group?");
  CHECK(with("Deployment", "Ｄｅｐｌｏｙｍｅｎｔ").starts_with("fail! kube-apiserver/schema kind: cannot be a kind"));
  CHECK(with("apps/v1", "example.com/v1").empty());
}

}  // namespace rendergate
