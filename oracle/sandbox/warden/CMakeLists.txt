uir_program(uir-warden uir_supervisor)
install(TARGETS uir-warden RUNTIME)
