uir_tests(eval uir_emit uir_cc)
add_dependencies(test_eval uir-oracle)
