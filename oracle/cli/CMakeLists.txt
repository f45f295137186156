uir_program(uir-oracle
  uir_command_line
  uir_fuzz
  uir_host
  uir_simplify
  uir_convert
  uir_shape_request
  uir_stencil
  uir_store
  uir_suite
  uir_report
  uir_official
  uir_download
  uir_explain
  uir_emit
)

add_subdirectory(static)
