uir_tests(cc uir_cc PkgConfig::SECCOMP)
add_dependencies(test_cc uir-oracle)
