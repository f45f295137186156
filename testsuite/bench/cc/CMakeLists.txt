uir_program(bench_cc uir_cc)
set_target_properties(bench_cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
