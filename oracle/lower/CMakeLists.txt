uir_library(uir_lower uir_kernel)
