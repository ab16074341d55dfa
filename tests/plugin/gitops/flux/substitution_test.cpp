#include "plugin/gitops/flux/release_values.h"
#include "plugin/gitops/flux/steps.h"
#include "tests/support/yaml.h"

namespace rendergate::flux {
namespace {

class KnownObjects {
 public:
  KnownObjects() {
    for (const Document& document : documents(R"(
apiVersion: v1
kind: ConfigMap
metadata: {name: plain}
data: {a: first, b: first, c: "fi\nrst"}
---
apiVersion: v1
kind: Secret
metadata: {name: open}
data: {b: c2Vjb25k}
---
apiVersion: v1
kind: Secret
metadata: {name: closed}
data: {key: "ENC[AES256_GCM,data:x,type:str]"}
stringData: {host: "ENC[AES256_GCM,data:x,type:str]"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: values}
data:
  values.yaml: "image: {name: a, tag: a}\nlist: [1, 2]"
  quoted: '"10"'
  bare: "10"
  closed.yaml: "{port: 'ENC[AES256_GCM,data:x,type:int]', sops: {mac: x}}"
)")) {
      known_.add(document.value, "flux");
    }
  }

  Environment environment(bool wait = false) const {
    return {.known = known_, .sources = sources_, .optional = wait ? IfAbsent::wait : IfAbsent::go_on};
  }

  Render substituted(const std::string& post_build, const std::string& data, bool wait = false) const {
    Render render{.documents = documents("{apiVersion: v1, kind: Thing, metadata: {name: t}, data: " + data + "}")};
    substitute_variables(render, owner("Kustomization", "{postBuild: " + post_build + "}"), environment(wait));
    return render;
  }

  Json data_of(const std::string& post_build, const std::string& data) const {
    return substituted(post_build, data).documents.at(0).value["data"];
  }

  static Document owner(const std::string& kind, const std::string& spec) {
    return documents(concat("{kind: ", kind, ", metadata: {name: k, namespace: flux}, spec: ", spec, "}")).at(0);
  }

 private:
  Cluster known_;
  Sources sources_{SourceOptions{.offline = true}};
};

}  // namespace

TEST_CASE("a later source of variables wins, and substitute wins over all") {
  CHECK(KnownObjects().data_of("{substitute: {a: own}, substituteFrom: [{kind: ConfigMap, name: plain}, "
                               "{kind: Secret, name: open}, {kind: Secret, name: absent, optional: true}]}",
                               "['${a}', '${b}', '${c}']") == yaml("[own, second, first]"));
}

TEST_CASE("a substituted value is read as YAML unless Go would have quoted its place") {
  CHECK(KnownObjects().data_of(R"({substitute: {num: "3", q: '"', list: "[a]", key: k}})",
                               R"({a: "${num}", b: "${q}${num}${q}", c: "${list}", d: "${none}", e: " ${num}",
                                   f: "${num}\n", g: "${none:=a: b}", "${key}": "$${num}"})") ==
        yaml(R"({a: 3, b: "3", c: [a], d: null, e: " 3", f: "3\n", g: "a: b", k: "${num}"})"));
}

TEST_CASE("variables that are unset or encrypted give warnings") {
  const Render render = KnownObjects().substituted("{substituteFrom: [{kind: Secret, name: closed}]}",
                                                   "['a${none}', 'app.${host}', '${key}', '${other:=x}']");
  CHECK(render.documents.at(0).value["data"] == yaml("[a, app.sops-encrypted, sops-encrypted, x]"));
  REQUIRE(render.warnings.size() == 3);
  CHECK(render.warnings[0] ==
        "test.yaml:1: Thing t uses ${none}, which has no value and no default; Flux puts in an empty string");
  CHECK(render.warnings[1] ==
        "test.yaml:1: Thing t uses ${host}, whose value is unknown: it is SOPS-encrypted in Secret flux/closed; it was "
        "judged as \"sops-encrypted\"");
}

TEST_CASE("with no variables nothing is substituted") {
  const Render render = KnownObjects().substituted("{}", "['${a}', '${b:=x}']");
  CHECK(render.documents.at(0).value["data"] == yaml("['${a}', '${b:=x}']"));
  CHECK(render.warnings == Strings{"test.yaml:1: Thing t uses ${a}, which has no value and no default; postBuild gives "
                                   "no variables, so Flux leaves it as it is"});
}

TEST_CASE("substitution says what it lacks and where it fails") {
  const KnownObjects known;
  CHECK_THROWS_WITH_AS(known.data_of("{substituteFrom: [{kind: Secret, name: absent}]}", "a"),
                       "Kustomization flux/k needs Secret flux/absent, which is not known", MissingReference);
  CHECK_THROWS_AS(known.substituted("{substituteFrom: [{kind: Secret, name: absent, optional: true}]}", "a", true),
                  MissingReference);
  CHECK(error_of([&] { known.data_of("{substitute: {a: 'x: y'}}", "{v: '${a}'}"); }) ==
        "test.yaml:1: Thing t: data.v: postBuild fails: it is no longer valid YAML with the variables' values in it");
  CHECK(error_of([&] { known.data_of("{substitute: {a-b: x}}", "a"); }) ==
        "test.yaml:1: Kustomization k: spec.postBuild.substitute: gives \"a-b\", which is no variable name: use "
        "letters, digits and _");
}

TEST_CASE("a release's values merge over its valuesFrom, and a targetPath is an assignment") {
  const KnownObjects known;
  const Document release = KnownObjects::owner("HelmRelease", R"({values: {image: {tag: b}, list: [3]}, valuesFrom: [
      {kind: ConfigMap, name: values},
      {kind: ConfigMap, name: values, valuesKey: closed.yaml},
      {kind: ConfigMap, name: values, valuesKey: absent, optional: true},
      {kind: ConfigMap, name: values, valuesKey: bare, targetPath: a.b},
      {kind: ConfigMap, name: values, valuesKey: quoted, targetPath: c},
      {kind: Secret, name: closed, valuesKey: key, targetPath: d}]})");
  HelmOptions options;
  CHECK(set_release_values(options, release, known.environment()).size() == 2);
  CHECK(yaml(options.inline_values) ==
        yaml("{image: {name: a, tag: b}, list: [3], port: 1, a: {b: 10}, c: '10', d: sops-encrypted}"));
  CHECK(options.assignments == Strings{"a.b=10"});

  const Document broken = KnownObjects::owner("HelmRelease", "{valuesFrom: [{kind: Secret, name: open}]}");
  CHECK(error_of([&] { set_release_values(options, broken, known.environment()); }) ==
        "test.yaml:1: HelmRelease k: spec.valuesFrom[open]: needs the key \"values.yaml\" of Secret flux/open, which "
        "is not there");
}

}  // namespace rendergate::flux
