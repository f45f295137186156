# Compiler settings, and the functions that turn a folder into a target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A fused multiply-add rounds once where the language rounds twice.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12 raises the first two inside its own std::string and std::optional. ccache needs the last.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -fpch-preprocess)
endif()
if(UIR_WERROR)
  add_compile_options(-Werror)
endif()
if(UIR_SANITIZE)
  add_compile_options(-fsanitize=${UIR_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${UIR_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

set(UIR_COMMON_HEADERS
    <algorithm> <array> <chrono> <filesystem> <fstream> <functional> <map> <memory> <mutex>
    <optional> <random> <set> <span> <string> <thread> <unordered_map> <unordered_set> <variant>
    <vector> <fmt/format.h> <nlohmann/json.hpp>)

# An empty library that only precompiles headers, for other targets to reuse.
function(uir_precompiled name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()
uir_precompiled(uir_headers ${UIR_COMMON_HEADERS})

# uir_sources(TARGET FOLDER...) adds the folders' sources. A unity build compiles a folder at once.
function(uir_sources target)
  foreach(folder IN LISTS ARGN)
    get_filename_component(folder ${folder} ABSOLUTE)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    file(RELATIVE_PATH group ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# uir_library(NAME LIBRARY...) makes the current folder a library.
function(uir_library name)
  add_library(${name} STATIC)
  uir_sources(${name} .)
  target_link_libraries(${name} PUBLIC ${ARGN})
  target_precompile_headers(${name} REUSE_FROM uir_headers)
endfunction()

# uir_program(NAME LIBRARY...) makes the current folder a program.
function(uir_program name)
  add_executable(${name})
  uir_sources(${name} .)
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_precompile_headers(${name} REUSE_FROM uir_headers)
endfunction()

# Adds every folder below the current one that has a CMakeLists.txt.
function(uir_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()
