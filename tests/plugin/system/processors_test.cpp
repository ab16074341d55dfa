#include "plugin/system/processors.h"

#include "tests/plugin/files.h"

namespace rendergate {
namespace {

// 0 for no limit.
std::size_t limit_with(const StringMap& kernel_files) { return cpu_limit(Files(kernel_files).at("")).value_or(0); }

TEST_CASE("cpu limit: a container's quota is rounded down, but not to nothing") {
  const auto with_quota = [](const std::string& quota) {
    return limit_with({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", quota}});
  };
  CHECK(with_quota("250000 100000\n") == 2);
  CHECK(with_quota("10000 100000\n") == 1);
  CHECK(with_quota("max 100000\n") == 0);
  CHECK(limit_with({}) == 0);
}

TEST_CASE("cpu limit: the lowest of the enclosing groups counts") {
  CHECK(limit_with({{"proc/self/cgroup", "0::/pod/container\n"},
                    {"sys/fs/cgroup/pod/cpu.max", "300000 100000\n"},
                    {"sys/fs/cgroup/pod/container/cpu.max", "800000 100000\n"}}) == 3);
}

TEST_CASE("cpu limit: version 1 names the host's path, and mounts the container's group at the top") {
  CHECK(limit_with({{"proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/kubepods/pod1\n"},
                    {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n"},
                    {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}) == 4);
}

}  // namespace
}  // namespace rendergate
