uir_tests(stencil uir_stencil)
add_dependencies(test_stencil uir-oracle)
