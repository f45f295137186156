# What `cmake --install` and CPack ship. The helper programs are installed by their own folders.

# The programs find their data at ../share/uir, in the build tree as in an installation.
set(data share/uir)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${data})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/testsuite/conformance ${PROJECT_BINARY_DIR}/${data}/suite
     SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/${data}/examples SYMBOLIC)
install(DIRECTORY testsuite/conformance/ DESTINATION ${data}/suite)
install(DIRECTORY examples DESTINATION ${data})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(TARGETS uir-oracle uir-server RUNTIME)
install(FILES packaging/uir-server.service packaging/uir-worker.service
        DESTINATION lib/systemd/system)
install(FILES packaging/sysusers.conf DESTINATION lib/sysusers.d RENAME uir.conf)

# Manual pages and completions are made from the programs' --help as they are installed.
install(CODE "
  execute_process(
    COMMAND [[${NODE}]] [[${PROJECT_SOURCE_DIR}/packaging/manuals/main.mjs]]
            \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share\"
            [[$<TARGET_FILE:uir-oracle>]] [[$<TARGET_FILE:uir-server>]]
    COMMAND_ERROR_IS_FATAL ANY)")

# The interpreter as a library: find_package(uir) gives uir::interp.
include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/uir)
set_target_properties(uir_interp PROPERTIES EXPORT_NAME interp)
install(TARGETS uir_interp EXPORT uir-targets ARCHIVE
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/uir)
install(DIRECTORY interp/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/uir
        FILES_MATCHING PATTERN *.hpp PATTERN *.def)
install(EXPORT uir-targets NAMESPACE uir:: DESTINATION ${package})
write_basic_package_version_file(uir-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES packaging/uir-config.cmake ${PROJECT_BINARY_DIR}/uir-config-version.cmake
        DESTINATION ${package})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME uir-oracle)
set(CPACK_PACKAGE_CONTACT "The uir-oracle developers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs and explains .uir programs, grades compilers bit for bit, and serves a class.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# uir-cc needs the headers of the very clang whose libraries it links.
get_directory_property(llvm_version DIRECTORY oracle/cc DEFINITION llvm_version)
string(REGEX MATCH [0-9]+ llvm_major ${llvm_version})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, ca-certificates, clang-${llvm_major}, curl, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, redis-server")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/postinst)
include(CPack)
