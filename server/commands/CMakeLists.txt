uir_program(uir-server uir_server uir_command_line)
set_target_properties(uir-server PROPERTIES UNITY_BUILD ON)
