uir_program(uir-oracle
  uir_command_line
  uir_host
)
