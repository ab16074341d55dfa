find_package(doctest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS engine/*.cpp plugin/*.cpp support/*.cpp)
add_executable(unit_tests ${unit_sources})
join_sources_by_folder(unit_tests)
target_link_libraries(unit_tests PRIVATE plugin fuzz_targets doctest::doctest nlohmann_json::nlohmann_json ${RAPIDCHECK})
# Tests take far longer to optimise than to run.
target_compile_options(unit_tests PRIVATE -O0)
target_compile_definitions(unit_tests PRIVATE DOCTEST_CONFIG_USE_STD_HEADERS)
target_precompile_headers(unit_tests PRIVATE <filesystem> <set> <doctest/doctest.h>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME unit COMMAND unit_tests)

add_subdirectory(e2e)
add_subdirectory(fuzz)
