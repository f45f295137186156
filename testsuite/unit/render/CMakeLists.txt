uir_tests(render uir_emit uir_cc)
add_dependencies(test_render uir-oracle)
