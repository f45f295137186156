uir_library(uir_cc uir_sandbox)
