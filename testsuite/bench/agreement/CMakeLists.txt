uir_program(bench_agreement uir_command_line uir_fuzz ${CMAKE_DL_LIBS})
set_target_properties(bench_agreement PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
