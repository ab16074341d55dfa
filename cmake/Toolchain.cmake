include_directories(${PROJECT_SOURCE_DIR})

# Designated initializers leave the other fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# The code is kept clean for GCC 12 and Clang 14. A newer compiler's new warnings must not stop a user's build.
if("${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 14)\\.")
  add_compile_options(-Werror)
endif()

if(RENDERGATE_STATIC)
  # A static executable has a fixed address, and its code is shorter if the compiler knows that.
  add_compile_options(-fno-pie)
  add_link_options(-no-pie)
endif()

if(RENDERGATE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports overlaps inside std::string's operator+ that cannot happen (GCC bug 105329).
  add_compile_options(-Wno-restrict)
  # It also takes the inactive member of a moved std::variant or std::optional for an uninitialised read.
  add_compile_options(-Wno-maybe-uninitialized)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # These settings let ccache work with a precompiled header, and across checkouts.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

# Under CMAKE_UNITY_BUILD each folder is one translation unit, so the headers are parsed once a folder.
function(join_sources_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
