#include "plugin/system/processors.h"

#include <sched.h>
#include <sys/resource.h>

#include <chrono>

#include "engine/base/text.h"
#include "plugin/system/control_group.h"
#include "plugin/system/environment.h"

namespace rendergate {
namespace {

// A quota is microseconds of CPU time in each period, or "max" or -1 for none.
std::optional<std::size_t> quota_in(const ControlGroup& group) {
  const std::string text = group.is_version_2
                               ? group.setting("cpu.max")
                               : concat(group.setting("cpu.cfs_quota_us"), ' ', group.setting("cpu.cfs_period_us"));
  const auto words = split(text, " ");
  const std::int64_t quota = parse_integer(words.front()).value_or(0);
  const std::int64_t period = parse_integer(words.back()).value_or(0);
  if (quota <= 0 || period <= 0) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(std::max<std::int64_t>(quota / period, 1));
}

bool is_limited(int resource) {
  rlimit limit{};
  return ::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

bool has_run_long() {
  constexpr std::chrono::milliseconds kShortRun(200);
  static const auto first_asked = std::chrono::steady_clock::now();
  return std::chrono::steady_clock::now() - first_asked > kShortRun;
}

}  // namespace

std::optional<std::size_t> cpu_limit(const std::filesystem::path& root) { return lowest_limit("cpu", quota_in, root); }

Threading usable_threads() {
  constexpr std::size_t kMostThreads = 16;
  if (const auto chosen = parse_integer(environment_variable("RENDERGATE_THREADS")); chosen > 0) {
    return {std::min(static_cast<std::size_t>(*chosen), kMostThreads)};
  }
  // jemalloc crashes if a new thread's first allocation fails, which it can only under these limits.
  if (is_limited(RLIMIT_DATA) || is_limited(RLIMIT_AS)) {
    return {1};
  }
  cpu_set_t allowed;
  const std::size_t processors = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return {std::min({processors, cpu_limit().value_or(kMostThreads), kMostThreads}), has_run_long};
}

}  // namespace rendergate
