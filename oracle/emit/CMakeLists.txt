uir_library(uir_emit uir_lower)
