find_package(SQLiteCpp REQUIRED)
uir_library(uir_store uir_report SQLiteCpp)

# Each file of schema/ is one migration, in the order of the names.
file(GLOB migrations CONFIGURE_DEPENDS schema/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${migrations})
set(literals "")
foreach(migration IN LISTS migrations)
  file(READ ${migration} sql)
  string(APPEND literals "R\"sql(${sql})sql\",\n")
endforeach()
file(CONFIGURE OUTPUT migrations.inc CONTENT "@literals@" @ONLY)
target_include_directories(uir_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
