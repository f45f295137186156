uir_library(uir_stencil uir_emit)
