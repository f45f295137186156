uir_program(uir-faulty uir_faulty)
