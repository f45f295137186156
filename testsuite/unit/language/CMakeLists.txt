uir_tests(language uir_convert uir_explain uir_official uir_simplify)
add_dependencies(test_language uir-oracle)
