uir_tests(installation)
add_dependencies(test_installation uir-oracle uir-server)
string(REPLACE "," "+" sanitized "${UIR_SANITIZE}")
target_compile_definitions(test_installation PRIVATE
  UIR_CMAKE="${CMAKE_COMMAND}" UIR_CXX="${CMAKE_CXX_COMPILER}"
  UIR_LINK_FLAGS="$<$<BOOL:${sanitized}>:-fsanitize=${UIR_SANITIZE}>")
