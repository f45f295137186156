uir_library(uir_grade uir_report uir_emit uir_cc)
