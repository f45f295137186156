uir_tests(shape uir_shape_request)
add_dependencies(test_shape uir-oracle)
