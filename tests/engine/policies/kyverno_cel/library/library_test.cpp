#include "engine/policies/kyverno_cel/library/library.h"

#include "tests/support/yaml.h"

namespace rendergate::kyverno_cel {
namespace {

constexpr const char* kLibraryFacts = R"(
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop, uid: u, labels: {x.io/on: "1"}}, data: {k: v}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: other}}
- {apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}, data: {k: aHVudGVyMg==}}
- apiVersion: kyverno.io/v2
  kind: GlobalContextEntry
  metadata: {name: maps}
  spec:
    kubernetesResource: {version: v1, resource: configmaps}
    projections: [{name: names, jmesPath: "[].metadata.name"}]
)";

// Evaluates expressions for the creation of a Pod in the namespace "shop".
struct LibraryRun {
  // JSON, an error's message, or the reason why it is unevaluated.
  std::string result(const std::string& expression) {
    Cluster cluster({}, complete);
    for (const Json& fact : yaml_list(kLibraryFacts)) {
      cluster.add(fact);
    }
    const Json pod = yaml("{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: shop}}");
    const User user;
    const Request request{.object = &pod, .cluster = &cluster, .user = &user, .namespace_name = "shop"};
    const std::vector<admission::NamedExpression> variables;
    admission::RequestActivation activation(request, variables);
    effects = {};
    define_libraries(activation, effects, now);
    try {
      const cel::Value value = cel::Program(expression, declarations()).evaluate(activation);
      read_secret = activation.read_secret();
      return value.is_error() ? value.text() : to_json_text(value.to_json().value_or("no JSON form"));
    } catch (const Unevaluated& unevaluated) {
      return concat("unevaluated: ", unevaluated.what());
    }
  }

  void check(std::initializer_list<std::pair<std::string, std::string>> rows) {
    for (const auto& row : rows) {
      CAPTURE(row.first);
      CHECK(result(row.first) == row.second);
    }
  }

  bool complete = false;
  std::optional<std::chrono::system_clock::time_point> now;
  Effects effects;
  bool read_secret = false;
};

}  // namespace

TEST_CASE_FIXTURE(LibraryRun, "Kyverno's CEL lookups are answered from the facts") {
  check({
      {"resource.Get('v1', 'configmaps', 'shop', 'a').data.k", R"("v")"},
      {"resource.Get('v1', 'configmaps', 'a').data.k", R"("v")"},
      {"resource.Get(resource.ToGVR('v1', 'ConfigMap'), 'other', 'b').kind", R"("ConfigMap")"},
      {"resource.List('v1', 'configmaps', '').items.map(c, c.kind + c.metadata.name)",
       R"(["ConfigMapb","ConfigMapa"])"},
      {"resource.List('v1', 'configmaps', '', {'x.io/on': '1'}).items.map(c, c.metadata.name)", R"(["a"])"},
      {"resource.List(resource.ToGVR('v1', 'ConfigMap')).items.map(c, c.metadata.name)", R"(["a"])"},
      {"resource.List('v1', 'configmaps', {'x.io/on': '2'}).items", "[]"},
      {"resource.Get('v1', 'configmaps', 'shop', 'c') == null || true",
       "unevaluated: the render and the cluster facts have no ConfigMap shop/c"},
      {"resource.Get('v1', 'configmaps', 'shop', 'a?')",
       "resource.Get: the apiVersion, resource, namespace or name is not valid"},
      {"resource.List('v1', 'configmaps', '', {'a': 'b,c'})",
       "resource.List: the apiVersion, resource, namespace or a label is not valid"},
      {"globalContext.Get('maps').size()", "2"},
      {"globalContext.Get('maps', 'names')", R"(["b","a"])"},
      {"globalContext.Get('none', '')",
       "unevaluated: the render and the cluster facts have no GlobalContextEntry none"},
  });
  CHECK_FALSE(read_secret);
  complete = true;
  check({
      {"resource.Get('v1', 'configmaps', 'shop', 'c')", "resource.Get: ConfigMap shop/c not found (404)"},
      {"globalContext.Get('none', '')", "null"},
  });
}

TEST_CASE_FIXTURE(LibraryRun, "a CEL lookup does not repeat what a Secret holds") {
  const std::string lookup = "resource.Get('v1', 'configmaps', resource.Get('v1', 'secrets', 's').data.k)";
  CHECK(result(lookup) == "unevaluated: the render and the cluster facts cannot answer resource.Get");
  complete = true;
  CHECK(result(lookup) == "resource.Get: the API server would refuse the request");
  CHECK(read_secret);
}

TEST_CASE_FIXTURE(LibraryRun, "generator.Apply tells clones from new objects") {
  CHECK(result("generator.Apply('new', [resource.List('v1', 'configmaps', 'shop'), "
               "{'apiVersion': 'v1', 'kind': 'Namespace', 'metadata': {'name': 'n'}}])") == "true");
  REQUIRE(effects.generated.size() == 2);
  CHECK(effects.generated[0].kind == SideEffect::Kind::cloned);
  CHECK(field(effects.generated[0].object, "metadata") == yaml("{name: a, namespace: new, labels: {x.io/on: '1'}}"));
  CHECK(effects.generated[1].kind == SideEffect::Kind::generated);
  CHECK(effects.generated[1].object == yaml("{apiVersion: v1, kind: Namespace, metadata: {name: 'n'}}"));

  CHECK(result("generator.Apply('new', [resource.Get('v1', 'configmaps', 'a'), {}])") ==
        "generator.Apply: an object lacks apiVersion, kind or metadata.name");
  CHECK(effects.generated.empty());
}

TEST_CASE_FIXTURE(LibraryRun, "Kyverno's CEL calls that leave the gate are unevaluated") {
  check({
      {"http.Client('ca').Get('u', {})", "unevaluated: http.Get needs a call to a service"},
      {"http.Post('u', {})", "unevaluated: http.Post needs a call to a service"},
      {"resource.Post('v1', 'pods', {})", "unevaluated: resource.Post needs a live cluster"},
      {"resource.Get('v1', 'pods/status', 'a', 'b')",
       "unevaluated: resource.Get of a subresource needs a live cluster"},
      {"image.GetMetadata('nginx')", "unevaluated: image.GetMetadata needs a call to a registry"},
  });
}

TEST_CASE_FIXTURE(LibraryRun, "Kyverno's CEL functions of images, users and data") {
  const std::string parts = ".map(i, [i.registry(), i.repository(), i.tag(), i.identifier()].join(' '))";
  check({
      {"[image('nginx'), parseImageReference('a.io:5000/b/c:1'), image('localhost/app')]" + parts,
       R"(["index.docker.io library/nginx latest latest","a.io:5000 b/c 1 1",)"
       R"("index.docker.io localhost/app latest latest"])"},
      {"[image('nginx:1@sha256:' + sha256(''))].map(i, [i.tag(), i.containsDigest(), i.digest().size()])[0]",
       R"(["",true,71])"},
      {"['a', 'nginx:', 'A/bb', 'nginx@sha256:0', 'nginx:1'].filter(image, isImage(image))", R"(["nginx:1"])"},
      {"parseServiceAccount('system:serviceaccount:a:b')", R"({"Name":"b","Namespace":"a"})"},
      {"parseServiceAccount('bob')", R"({"Name":"","Namespace":""})"},
      {"[md5('a'), sha1('a'), sha256('a')].map(h, h.substring(0, 6))", R"(["0cc175","86f7e4","ca9781"])"},
      {"[json.unmarshal('{\"a\": 1}').a, yaml.parse('a: 1').a].map(n, n + 0.5)", "[1.5,1.5]"},
      {"json.unmarshal('{')", "json.unmarshal: argument 1 is not JSON"},
      {"x509.decode('a')", "x509.decode: argument 1 is not PEM"},
      {"[math.round(1.256, 2), math.round(1256.0, -2), math.round(1.5)] == [1.26, 1300.0, 2.0]", "true"},
      {"listObjToMap([{'k': 'a'}, {'k': 'b'}], [{'v': 1}, {}], 'k', 'v')", R"({"a":1,"b":null})"},
      {"listObjToMap([{}], [], 'k', 'v')", "listObjToMap: the lists differ in length"},
  });
}

TEST_CASE_FIXTURE(LibraryRun, "Kyverno's CEL clock and random text need a reading of the clock") {
  check({
      {"time.truncate(timestamp('2025-01-02T03:04:05.5Z'), duration('1h'))", R"("2025-01-02T03:00:00Z")"},
      {"time.toCron(timestamp('2025-01-02T03:04:05Z'))", R"("4 3 2 1 4")"},
      {"time.now()", "time.now gives another result on each run, so it cannot be used here"},
      {"random()", "random gives another result on each run, so it cannot be used here"},
  });
  now = std::chrono::system_clock::time_point(std::chrono::hours(25));
  check({
      {"time.now()", R"("1970-01-02T01:00:00Z")"},
      {"[random().matches('^[0-9a-z]{8}$'), random('a{3}')]", R"([true,"aaa"])"},
  });
}

TEST_CASE_FIXTURE(LibraryRun, "Kyverno's CEL functions have their newer names too") {
  check({
      {"resource.get('v1', 'configmaps', 'shop', 'a').data.k", R"("v")"},
      {"resource.list(resource.toGVR('v1', 'ConfigMap'), 'other').items.size()", "1"},
      {"globalContext.get('maps', 'names').size()", "2"},
      {"hash.md5('a') == md5('a') && hash.sha1('a') == sha1('a') && hash.sha256('a') == sha256('a')", "true"},
      {"user.parseServiceAccount('system:serviceaccount:a:b').Name", R"("b")"},
      {"[{'name': 'a'}].map(user, user.name.size())", "[1]"},
      {"transform.listObjToMap([{'k': 'a'}], [{'v': 1}], 'k', 'v')", R"({"a":1})"},
      {"http.client('ca').get('url')", "unevaluated: http.Get needs a call to a service"},
      {"json.marshal({'b': [1, 2.5], 'a': '<'})", R"("{\"a\":\"\\u003c\",\"b\":[1,2.5]}")"},
  });
}

TEST_CASE_FIXTURE(LibraryRun, "gzip reads what gzip writes, within a limit") {
  check({
      {"gzip.decompress(base64.decode('H4sIAAAAAAAAA8tIzcnJBwCGphA2BQAAAA=='))", R"("hello")"},
      {"gzip.decompress(gzip.compress('a') + gzip.compress('') + gzip.compress('b'))", R"("ab")"},
      {"gzip.decompress(b'')", "gzip.decompress: the bytes are not gzip, or are cut short"},
      {"gzip.decompress(base64.decode('H4sIAAAAAAAAA8tIzcnJ'))",
       "gzip.decompress: the bytes are not gzip, or are cut short"},
      {"cel.bind(a, gzip.compress(lists.range(1000).map(i, '" + std::string(1000, 'a') +
           "').join()), gzip.decompress(a + a + a + a + a + a + a + a + a + a + a))",
       "gzip.decompress: the text is over the length limit of 10 MiB"},
  });
}

TEST_CASE_FIXTURE(LibraryRun, "regular expressions extract and replace") {
  check({
      {"regex.extract('item-A, item-B', 'item-(.)').value()", R"("A")"},
      {"regex.extract('a', 'a(b?)').hasValue()", "false"},
      {"regex.extractAll('id:1, id:2', 'id:.')", R"(["id:1","id:2"])"},
      {"regex.extract('x', '(a)(b)')", "the regular expression has more than one capturing group"},
      {R"(regex.replace('foo bar', '(fo)o (ba)r', r'\2 \1 $1 \\'))", R"("ba fo $1 \\")"},
      {"[0, 1, -1].map(n, regex.replace('banana', 'a', 'x', n))", R"(["banana","bxnana","bxnxnx"])"},
      {R"(regex.replace('a', 'a', r'\1'))",
       "regex.replace: a backslash must be followed by another, or by the number of a group"},
  });
}

}  // namespace rendergate::kyverno_cel
