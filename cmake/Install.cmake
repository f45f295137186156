# The programs find their data at ../share/uir, in the build tree as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/uir)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/testsuite/conformance ${PROJECT_BINARY_DIR}/share/uir/suite
     SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/share/uir/examples SYMBOLIC)
