#include "engine/checks/podsecurity/standards.h"

#include "tests/support/yaml.h"

namespace rendergate::podsecurity {
namespace {

// "control path: message" for each violation.
Strings violations_of(Level level, int minor, const Json& pod) {
  Strings lines;
  for (const Violation& violation : check_pod(level, {minor}, pod)) {
    CHECK(violation.value == violation.path.in(pod));
    lines.push_back(concat(violation.control, ' ', violation.path.describe(pod), ": ", violation.message));
  }
  return lines;
}

// A pod that meets `restricted`, with JSON merge patches on its spec and on its container.
Json hardened_pod(const std::string& spec, const std::string& container) {
  Json pod = yaml(R"(
spec:
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers: [{name: a, image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
)");
  apply_merge_patch(pod["spec"]["containers"][0], yaml("{" + container + "}"));
  apply_merge_patch(pod["spec"], yaml("{" + spec + "}"));
  return pod;
}

struct ControlCase {
  std::string spec;
  std::string container;
  std::string expected;
};

void check_controls(Level level, const std::vector<ControlCase>& cases) {
  for (const auto& each : cases) {
    CHECK(join(violations_of(level, 35, hardened_pod(each.spec, each.container)), "\n") == each.expected);
  }
}

TEST_CASE("baseline controls name the field and its value") {
  check_controls(
      Level::baseline,
      {
          {"hostNetwork: false, hostPID: null", "ports: [{hostPort: 0}], securityContext: {privileged: false}", ""},
          {"hostNetwork: true", "", "hostNamespaces spec.hostNetwork: hostNetwork is true"},
          {"hostPID: true", "", "hostNamespaces spec.hostPID: hostPID is true"},
          {"hostIPC: 'true'", "", R"(hostNamespaces spec.hostIPC: hostIPC is "true")"},
          {"", "securityContext: {privileged: true}",
           "privileged spec.containers[a].securityContext.privileged: privileged is true"},
          {"securityContext: {windowsOptions: {hostProcess: true}}", "",
           "windowsHostProcess spec.securityContext.windowsOptions.hostProcess: hostProcess is true"},
          {"", "securityContext: {capabilities: {add: [CHOWN, NET_RAW]}}",
           "capabilities_baseline spec.containers[a].securityContext.capabilities.add[1]: "
           R"(capability "NET_RAW" is not one that may be added)"},
          {"volumes: [{name: n1, nfs: {}}, {name: v, hostPath: {}}]", "",
           "hostPathVolumes spec.volumes[v].hostPath: hostPath volumes are not allowed"},
          {"", "ports: [{hostPort: 80}]", "hostPorts spec.containers[a].ports[0].hostPort: hostPort is 80"},
          {"", "lifecycle: {preStop: {httpGet: {host: db}}}, startupProbe: {tcpSocket: {host: ''}}",
           "hostProbesAndHostLifecycle spec.containers[a].lifecycle.preStop.httpGet.host: "
           R"(host is "db"; a probe or hook must not name a host)"},
          {"securityContext: {appArmorProfile: {type: Unconfined}}", "",
           "appArmorProfile spec.securityContext.appArmorProfile.type: "
           R"(appArmorProfile.type is "Unconfined"; it must be RuntimeDefault or Localhost)"},
          {"securityContext: {seLinuxOptions: {type: spc_t, level: s0}}", "",
           R"(seLinuxOptions spec.securityContext.seLinuxOptions.type: SELinux type "spc_t" is not allowed)"},
          {"securityContext: {seLinuxOptions: {role: r, user: ''}}", "",
           R"(seLinuxOptions spec.securityContext.seLinuxOptions.role: the SELinux role is "r"; it must not be set)"},
          {"", "securityContext: {procMount: Unmasked}",
           R"(procMount spec.containers[a].securityContext.procMount: procMount is "Unmasked"; it must be Default)"},
          {"", "securityContext: {seccompProfile: {}}",
           "seccompProfile_baseline spec.containers[a].securityContext.seccompProfile.type: "
           "seccompProfile.type is not set; it must be RuntimeDefault or Localhost"},
          {"securityContext: {sysctls: [{name: kernel.msgmax}]}", "",
           "sysctls spec.securityContext.sysctls[kernel.msgmax].name: "
           R"(sysctl "kernel.msgmax" is not one of the safe ones)"},
      });
}

TEST_CASE("restricted controls take the place of their baseline forms") {
  check_controls(
      Level::restricted,
      {
          {"volumes: [{name: a}, {name: b, image: {}}, {name: c, secret: {}, defaultMode: 1}]", "", ""},
          {"volumes: [{name: v, nfs: {}}]", "", "restrictedVolumes spec.volumes[v].nfs: nfs volumes are not allowed"},
          {"volumes: [{name: v, hostPath: {}, emptyDir: {}}]", "",
           "restrictedVolumes spec.volumes[v].hostPath: hostPath volumes are not allowed"},
          {"", "securityContext: {allowPrivilegeEscalation: null}",
           "allowPrivilegeEscalation spec.containers[a].securityContext.allowPrivilegeEscalation: "
           "allowPrivilegeEscalation is not set; it must be false"},
          {"", "securityContext: {capabilities: {drop: [all]}}",
           "capabilities_restricted spec.containers[a].securityContext.capabilities.drop: "
           R"(capabilities.drop must include "ALL")"},
          {"", "securityContext: {capabilities: {add: [NET_BIND_SERVICE, NET_RAW]}}",
           "capabilities_restricted spec.containers[a].securityContext.capabilities.add[1]: "
           R"(capability "NET_RAW" is added; only NET_BIND_SERVICE may be)"},
          {"securityContext: null", "securityContext: {runAsNonRoot: true, seccompProfile: {type: Localhost}}", ""},
          {"securityContext: {runAsNonRoot: null}", "",
           "runAsNonRoot spec.containers[a].securityContext.runAsNonRoot: "
           "runAsNonRoot must be true, here or for the whole pod"},
          {"securityContext: {runAsNonRoot: false}", "securityContext: {runAsNonRoot: true}",
           "runAsNonRoot spec.securityContext.runAsNonRoot: runAsNonRoot is false; it must be true"},
          {"securityContext: {runAsUser: 0}", "securityContext: {runAsUser: 1000}",
           "runAsUser spec.securityContext.runAsUser: runAsUser is 0; it must be the number of a user other than root"},
          {"securityContext: {seccompProfile: null}", "",
           "seccompProfile_restricted spec.containers[a].securityContext.seccompProfile.type: "
           "seccompProfile.type must be RuntimeDefault or Localhost, here or for the whole pod"},
          {"hostUsers: false", "securityContext: {procMount: Unmasked}",
           "procMount_restricted spec.containers[a].securityContext.procMount: "
           R"(procMount is "Unmasked"; it must be Default)"},
      });
}

TEST_CASE("a verdict changes at the version that changed the standards") {
  struct Case {
    Level level;
    int minor;
    bool refused_from_then;
    std::string spec;
    std::string container;
  };
  const std::vector<Case> cases = {
      {Level::restricted, 8, true, "", "securityContext: {allowPrivilegeEscalation: true}"},
      {Level::baseline, 19, true, "securityContext: {seccompProfile: {type: Unconfined}}", ""},
      {Level::restricted, 19, true, "securityContext: {seccompProfile: null}", ""},
      {Level::restricted, 22, true, "", "securityContext: {capabilities: null}"},
      {Level::restricted, 23, true, "securityContext: {runAsUser: 0}", ""},
      {Level::restricted, 25, false, "os: {name: windows}, securityContext: {seccompProfile: null}",
       "securityContext: null"},
      {Level::baseline, 27, false, "securityContext: {sysctls: [{name: net.ipv4.ip_local_reserved_ports}]}", ""},
      {Level::baseline, 29, false, "securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time}]}", ""},
      {Level::baseline, 31, false, "securityContext: {seLinuxOptions: {type: container_engine_t}}", ""},
      {Level::baseline, 32, false, "securityContext: {sysctls: [{name: net.ipv4.tcp_rmem}]}", ""},
      {Level::baseline, 34, true, "", "livenessProbe: {tcpSocket: {host: db}}"},
      {Level::baseline, 35, false, "hostUsers: false", "securityContext: {procMount: Unmasked}"},
      {Level::restricted, 35, false, "hostUsers: false, securityContext: {runAsNonRoot: false, runAsUser: 0}", ""},
  };
  for (const Case& each : cases) {
    const Json pod = hardened_pod(each.spec, each.container);
    CAPTURE(pod);
    CHECK(check_pod(each.level, {each.minor - 1}, pod).empty() == each.refused_from_then);
    CHECK(check_pod(each.level, {each.minor}, pod).empty() != each.refused_from_then);
  }
}

TEST_CASE("AppArmor annotations always count, and seccomp annotations before 1.19") {
  const Json pod = yaml(R"(
metadata:
  annotations:
    container.apparmor.security.beta.kubernetes.io/a: unconfined
    container.apparmor.security.beta.kubernetes.io/b: localhost/mine
    seccomp.security.alpha.kubernetes.io/pod: docker/default
    container.seccomp.security.alpha.kubernetes.io/a: unconfined
    container.seccomp.security.alpha.kubernetes.io/absent: unconfined
spec: {containers: [{name: a}]}
)");
  const std::string app_armor =
      "appArmorProfile metadata.annotations[container.apparmor.security.beta.kubernetes.io/a]: "
      R"(the AppArmor profile is "unconfined"; it must be runtime/default or localhost/NAME)";
  const std::string seccomp =
      "seccompProfile_baseline metadata.annotations[container.seccomp.security.alpha.kubernetes.io/a]: "
      R"(the seccomp profile is "unconfined"; it must be runtime/default or localhost/NAME)";
  CHECK(violations_of(Level::baseline, 18, pod) == Strings{app_armor, seccomp});
  CHECK(violations_of(Level::baseline, 19, pod) == Strings{app_armor});
}

TEST_CASE("every kind of container is checked, and a violation knows its image") {
  const Json pod = yaml(R"(
spec:
  hostPID: true
  initContainers: [{image: init, securityContext: &root {privileged: true}}]
  containers: [{image: app, securityContext: *root}]
  ephemeralContainers: [{image: debug, securityContext: *root}]
)");
  Strings images;
  for (const Violation& violation : check_pod(Level::baseline, {}, pod)) {
    images.push_back(violation.image.value_or("none"));
  }
  CHECK(images == Strings{"none", "init", "app", "debug"});
  CHECK(check_pod(Level::privileged, {}, pod).empty());
}

}  // namespace
}  // namespace rendergate::podsecurity
