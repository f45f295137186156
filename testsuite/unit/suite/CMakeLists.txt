uir_tests(suite uir_suite)
add_dependencies(test_suite uir-oracle)
