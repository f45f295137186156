uir_add_folders()
