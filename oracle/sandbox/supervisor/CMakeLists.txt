# What helper programs are made of. They take only headers from the rest of the project, and are
# never sanitized, since a sanitizer's runtime cannot live under their seccomp filters.
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET GLOBAL libseccomp)
uir_library(uir_supervisor fmt::fmt PkgConfig::SECCOMP)
target_include_directories(uir_supervisor
                           PUBLIC ${PROJECT_SOURCE_DIR}/oracle ${PROJECT_SOURCE_DIR}/interp)
if(UIR_SANITIZE)
  target_compile_options(uir_supervisor PUBLIC -fno-sanitize=all)
  target_link_options(uir_supervisor PUBLIC -fno-sanitize=all)
endif()
