set(Boost_USE_STATIC_LIBS ${RENDERGATE_STATIC})
set(OPENSSL_USE_STATIC_LIBS ${RENDERGATE_STATIC})

find_package(Boost 1.74 REQUIRED COMPONENTS program_options filesystem)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Links by name, so that the linker takes the archive under -static and the shared library otherwise.
function(add_pkg_config_library name module)
  pkg_check_modules(${name} REQUIRED ${module})
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE ${${name}_INCLUDE_DIRS})
  if(RENDERGATE_STATIC)
    target_link_libraries(${name} INTERFACE ${${name}_STATIC_LDFLAGS})
  else()
    target_link_libraries(${name} INTERFACE ${${name}_LDFLAGS})
  endif()
endfunction()

add_pkg_config_library(libyaml yaml-0.1)
add_pkg_config_library(re2 re2)
add_pkg_config_library(yamlcpp yaml-cpp)
