uir_tests(store uir_store)
