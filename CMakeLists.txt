cmake_minimum_required(VERSION 3.22)
project(rendergate VERSION 0.2.0 LANGUAGES CXX)

option(RENDERGATE_STATIC "Link the executable statically" OFF)
option(RENDERGATE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RENDERGATE_FUZZ "Link the fuzzer; needs Clang and -fsanitize=fuzzer-no-link" OFF)
option(RENDERGATE_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS engine/*.cpp)
add_library(engine STATIC ${engine_sources})
join_sources_by_folder(engine)
target_link_libraries(engine PRIVATE abseil_time libyaml nlohmann_json::nlohmann_json re2 utf8proc zlib OpenSSL::Crypto Threads::Threads)
target_precompile_headers(engine PRIVATE
  <algorithm> <array> <atomic> <filesystem> <functional> <list> <map> <memory> <optional> <set> <span> <string>
  <string_view> <unordered_map> <variant> <vector>)

file(GLOB_RECURSE plugin_sources CONFIGURE_DEPENDS plugin/*.cpp)
list(FILTER plugin_sources EXCLUDE REGEX "/plugin/(main|allocator)\\.cpp$")
add_library(plugin STATIC ${plugin_sources})
join_sources_by_folder(plugin)
embed_texts(plugin plugin/report/page/body.html plugin/report/page/script.js plugin/report/page/style.css
  packaging/ci/github.yaml packaging/ci/gitlab.yaml)
target_link_libraries(plugin PUBLIC engine PRIVATE Boost::program_options Boost::filesystem nlohmann_json::nlohmann_json
  OpenSSL::SSL yamlcpp Threads::Threads)
target_precompile_headers(plugin REUSE_FROM engine)
set_source_files_properties(plugin/system/version.cpp PROPERTIES
  COMPILE_DEFINITIONS RENDERGATE_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(rendergate plugin/main.cpp)
set_target_properties(rendergate PROPERTIES UNITY_BUILD OFF)
target_link_libraries(rendergate PRIVATE plugin)
target_precompile_headers(rendergate REUSE_FROM engine)
if(RENDERGATE_STATIC)
  target_link_options(rendergate PRIVATE -static)
  # GNU ld warns that a static getaddrinfo may load shared libraries, which plugin/http rules out.
  find_program(MOLD mold)
  if(MOLD)
    target_link_options(rendergate PRIVATE -fuse-ld=mold)
  endif()
  # A document is thousands of small blocks, and with glibc's allocator a large run takes a quarter longer.
  add_pkg_config_library(jemalloc jemalloc)
  target_sources(rendergate PRIVATE plugin/allocator.cpp)
  target_link_libraries(rendergate PRIVATE jemalloc)
endif()

include(cmake/Packaging.cmake)

if(RENDERGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
