# The class server. Each folder includes only from those before it in this list.
add_library(uir_server STATIC)
uir_sources(uir_server common http jobs course queue api)
target_include_directories(uir_server PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(uir_server REUSE_FROM uir_headers)
# A folder at a time compiles in a third of the time, as every file instantiates the same JSON.
set_target_properties(uir_server PROPERTIES UNITY_BUILD ON)
target_link_libraries(uir_server PUBLIC uir_suite uir_store
                                 PRIVATE uir_explain uir_fuzz uir_shape_request uir_page)

foreach(library archive cctz csv hiredis nettle)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  target_link_libraries(uir_server PRIVATE ${${library}_LIBRARY})
endforeach()

# The macros of these must match how they were built. -pthread would spoil the precompiled headers.
function(uir_server_uses package)
  pkg_check_modules(${package} REQUIRED ${package})
  list(REMOVE_ITEM ${package}_CFLAGS -pthread)
  target_compile_options(uir_server PRIVATE ${${package}_CFLAGS})
  target_link_libraries(uir_server PRIVATE ${${package}_LINK_LIBRARIES})
endfunction()
uir_server_uses(spdlog)
uir_server_uses(tomlplusplus)

set(UIR_HTTPLIB "" CACHE PATH "A folder with cpp-httplib as one header, in place of the system's")
if(UIR_HTTPLIB)
  find_package(ZLIB REQUIRED)
  target_include_directories(uir_server SYSTEM PRIVATE ${UIR_HTTPLIB})
  target_compile_definitions(uir_server PRIVATE CPPHTTPLIB_ZLIB_SUPPORT)
  target_link_libraries(uir_server PRIVATE ZLIB::ZLIB)
else()
  uir_server_uses(cpp-httplib)
endif()

# The examples and the API's description, as string literals.
file(GLOB example_files CONFIGURE_DEPENDS ../examples/*.uir ../examples/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example_files} openapi.json)
foreach(example IN LISTS example_files)
  get_filename_component(name ${example} NAME)
  file(READ ${example} text)
  string(APPEND examples "{\"${name}\", R\"file(${text})file\"},\n")
endforeach()
file(READ openapi.json openapi)
configure_file(api/embedded.cpp.in embedded.cpp @ONLY)
target_sources(uir_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)

add_subdirectory(commands)
