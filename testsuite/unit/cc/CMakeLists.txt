uir_tests(cc uir_cc PkgConfig::SECCOMP)
