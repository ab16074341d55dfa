# Every build compiles these, and the unit tests run each target on its seeds. Only the fuzz preset links the fuzzer.
file(GLOB target_sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets STATIC ${target_sources})
join_sources_by_folder(fuzz_targets)
target_link_libraries(fuzz_targets PUBLIC plugin)

add_library(fuzz_entry OBJECT libfuzzer/entry.cpp)
set_target_properties(fuzz_entry PROPERTIES UNITY_BUILD OFF)

if(RENDERGATE_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  target_compile_options(fuzz_targets PRIVATE -O0)
  target_compile_options(fuzz_entry PRIVATE -O0)
endif()
