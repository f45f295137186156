uir_tests(fuzz uir_fuzz)
add_dependencies(test_fuzz uir-oracle)
