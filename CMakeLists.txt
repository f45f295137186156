cmake_minimum_required(VERSION 3.25)
project(uir VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Reference interpreter and conformance oracle for the .uir tensor IR")

option(UIR_TESTS "Build the tests and benchmarks" ON)
option(UIR_WERROR "Treat warnings as errors" OFF)
set(UIR_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Components.cmake)

# Three floors. Each sees the headers of those below it and of no other.
add_subdirectory(interp)
add_subdirectory(oracle)
add_subdirectory(web)
add_subdirectory(server)

include(cmake/Install.cmake)

if(UIR_TESTS)
  enable_testing()
  add_subdirectory(testsuite)
endif()
