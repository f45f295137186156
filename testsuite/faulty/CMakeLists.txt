uir_library(uir_faulty uir_emit uir_official uir_simplify)
target_include_directories(uir_faulty PUBLIC ..)
add_subdirectory(program)
