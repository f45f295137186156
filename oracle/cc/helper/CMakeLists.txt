uir_program(uir-cc uir_supervisor ${llvm_libdir}/libclang-cpp.so ${llvm_libdir}/libLLVM.so)
uir_sources(uir-cc compile run)
uir_cc_embed(compile/emulator_prelude.cuh kEmulatorPrelude emulator_prelude.hpp)
target_include_directories(uir-cc SYSTEM PRIVATE ${llvm_includedir} ${generated})
set_property(SOURCE compile/toolchain.cpp
             PROPERTY COMPILE_DEFINITIONS UIR_CLANG="${llvm_bindir}/clang")
set_target_properties(uir-cc PROPERTIES INSTALL_RPATH ${llvm_libdir})
# Left lazy, each symbol would be bound again in every job.
target_link_options(uir-cc PRIVATE LINKER:-z,now)
# GCC sees this one in clang's inline functions, system headers though they are.
target_compile_options(uir-cc PRIVATE -Wno-nonnull)
install(TARGETS uir-cc RUNTIME)
