// Tunes jemalloc, which only the static executable links.

#include <jemalloc/jemalloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>

// A Pod is thousands of small blocks that are freed together, which would overflow the thread's cache at its default
// size. Most blocks have 48 or 64 bytes, and larger slabs of those are fetched less often. Each arena keeps memory of
// its own, so there are few.
extern "C" {
const char* malloc_conf = "tcache_nslots_small_max:1024,slab_sizes:48-64:6,narenas:4";
}

namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20U;
constexpr std::size_t kLargestSmallHeap = std::size_t{5} << 20U;

extent_hooks_t* usual_hooks = nullptr;

// Huge pages spare the page faults that are a tenth of a large run, but clearing one can cost more than a small run.
void* map_memory(extent_hooks_t* /*hooks*/, void* address, std::size_t bytes, std::size_t alignment, bool* zero,
                 bool* commit, unsigned arena) {
  static std::atomic<std::size_t> mapped = 0;
  if ((mapped += bytes) <= kLargestSmallHeap || address != nullptr) {
    return usual_hooks->alloc(usual_hooks, address, bytes, alignment, zero, commit, arena);
  }
  // jemalloc never unmaps, so it need not know of the rest of the last page.
  const std::size_t whole_pages = (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
  void* memory =
      usual_hooks->alloc(usual_hooks, nullptr, whole_pages, std::max(alignment, kHugePageBytes), zero, commit, arena);
  if (memory != nullptr) {
    ::madvise(memory, whole_pages, MADV_HUGEPAGE);
  }
  return memory;
}

[[gnu::constructor]] void use_huge_pages_once_the_heap_is_large() {
  constexpr const char* kHooksOfMainThread = "arena.0.extent_hooks";
  std::size_t size = sizeof(void*);
  if (::mallctl(kHooksOfMainThread, &usual_hooks, &size, nullptr, 0) == 0) {
    static extent_hooks_t hooks = *usual_hooks;
    hooks.alloc = map_memory;
    extent_hooks_t* changed = &hooks;
    ::mallctl(kHooksOfMainThread, nullptr, nullptr, &changed, size);
  }
}

}  // namespace
