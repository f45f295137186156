uir_tests(eval uir_interp)
add_dependencies(test_eval uir-oracle)
