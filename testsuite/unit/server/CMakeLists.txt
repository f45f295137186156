uir_tests(server uir_server)
set_target_properties(test_server PROPERTIES UNITY_BUILD ON)
add_dependencies(test_server uir-server uir-oracle)
