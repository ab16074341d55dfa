// jemalloc reads this at start. A Pod is thousands of small blocks that are freed together, which would overflow the
// thread's cache at its default size.
extern "C" {
const char* malloc_conf = "tcache_nslots_small_max:1024";
}
