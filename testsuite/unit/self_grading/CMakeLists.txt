uir_tests(self_grading uir_suite)
add_dependencies(test_self_grading uir-oracle)
set_tests_properties(self_grading PROPERTIES LABELS slow)
