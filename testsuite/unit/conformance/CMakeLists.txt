uir_tests(conformance uir_suite uir_faulty)
add_dependencies(test_conformance uir-oracle uir-faulty)
