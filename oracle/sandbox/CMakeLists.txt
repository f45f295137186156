uir_library(uir_sandbox uir_oracle_floor)

add_subdirectory(supervisor)
add_subdirectory(warden)
add_dependencies(uir_sandbox uir-warden)
