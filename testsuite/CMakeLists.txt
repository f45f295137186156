find_package(GTest REQUIRED)

# Tests are built unoptimized: they spend their time in the product, and compile twice as fast.
uir_precompiled(uir_test_headers ${UIR_COMMON_HEADERS} <gtest/gtest.h> <gmock/gmock.h>)
target_compile_options(uir_test_headers PRIVATE -O0)
target_link_libraries(uir_test_headers PRIVATE GTest::gmock)

# uir_tests(NAME LIBRARY...) makes the current folder the GoogleTest program build/tests/NAME.
function(uir_tests name)
  add_executable(test_${name})
  uir_sources(test_${name} .)
  target_link_libraries(test_${name} PRIVATE uir_test_support GTest::gmock_main ${ARGN})
  target_compile_options(test_${name} PRIVATE -O0)
  target_precompile_headers(test_${name} REUSE_FROM uir_test_headers)
  set_target_properties(test_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
endfunction()

uir_add_folders()
