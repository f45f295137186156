uir_tests(kernel uir_emit)
