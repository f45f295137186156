# The libFuzzer targets, which `./dev fuzz` builds and runs. Any other build only compiles them.
add_library(uir_readers OBJECT)
uir_sources(uir_readers .)
target_precompile_headers(uir_readers REUSE_FROM uir_headers)
target_include_directories(uir_readers PUBLIC ${PROJECT_SOURCE_DIR}/server)
target_link_libraries(uir_readers PUBLIC uir_convert uir_explain uir_official uir_sandbox
                      uir_shape_request uir_simplify uir_stencil uir_store)
if(NOT UIR_SANITIZE MATCHES fuzzer)
  return()
endif()

# These readers come as files, because their libraries would bring in clang and the page.
set(borrowed
    oracle/cc/leading_headers oracle/cc/loop_words oracle/grade/header oracle/suite/blank
    server/common/base64 server/common/clock server/common/csv server/common/secret
    server/course/accounts server/course/assignment_file server/course/roster_file
    server/http/connection server/http/head server/jobs/archive server/jobs/archive_format)
list(TRANSFORM borrowed REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.cpp")
add_executable(uir-libfuzzer ${borrowed})
set_target_properties(uir-libfuzzer PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(uir-libfuzzer PRIVATE ${tomlplusplus_CFLAGS})
target_link_options(uir-libfuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(uir-libfuzzer PRIVATE uir_readers archive cctz csv nettle tomlplusplus)
