uir_library(uir_host uir_cc)
