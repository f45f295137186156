uir_library(uir_test_support uir_oracle_floor)
target_include_directories(uir_test_support PUBLIC ..)
target_compile_definitions(uir_test_support PRIVATE
  UIR_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" UIR_PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
