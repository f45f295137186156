find_package(CLI11 REQUIRED)
uir_library(uir_command_line uir_oracle_floor CLI11::CLI11)
