uir_tests(sandbox uir_sandbox)
