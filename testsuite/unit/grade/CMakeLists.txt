uir_tests(grade uir_grade)
add_dependencies(test_grade uir-oracle)
