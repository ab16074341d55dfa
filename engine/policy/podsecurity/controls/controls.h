#pragma once

#include "engine/policy/podsecurity/controls/pod.h"

namespace rendergate::podsecurity {

// Each is described where it is defined. The table in standards.cpp says at which level and version it applies.
void check_app_armor(const Pod& pod, Found& found);
void check_baseline_capabilities(const Pod& pod, Found& found);
void check_restricted_capabilities(const Pod& pod, Found& found);
void check_host_namespaces(const Pod& pod, Found& found);
void check_host_path_volumes(const Pod& pod, Found& found);
void check_host_ports(const Pod& pod, Found& found);
void check_privilege_escalation(const Pod& pod, Found& found);
void check_privileged(const Pod& pod, Found& found);
void check_probe_hosts(const Pod& pod, Found& found);
void check_proc_mount(const Pod& pod, Found& found);
void check_run_as_non_root(const Pod& pod, Found& found);
void check_run_as_user(const Pod& pod, Found& found);
void check_se_linux(const Pod& pod, Found& found);
void check_baseline_seccomp(const Pod& pod, Found& found);
void check_restricted_seccomp(const Pod& pod, Found& found);
void check_sysctls(const Pod& pod, Found& found);
void check_volume_types(const Pod& pod, Found& found);
void check_windows_host_process(const Pod& pod, Found& found);

// Whether the type of a seccomp or AppArmor profile confines the container.
inline bool is_confined(const Field& type) { return one_of(type.text(), {"RuntimeDefault", "Localhost"}); }

}  // namespace rendergate::podsecurity
