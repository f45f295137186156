uir_program(uir-oracle
  uir_command_line
  uir_report
  uir_official
  uir_download
  uir_explain
  uir_emit
)
