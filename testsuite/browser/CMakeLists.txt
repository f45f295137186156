# The tests are bundled beside the page's node_modules, where Node finds playwright-core.
set(web ${PROJECT_BINARY_DIR}/web)
file(GLOB sources CONFIGURE_DEPENDS *.ts)
add_custom_command(OUTPUT ${web}/browser-tests.js
  COMMAND ${web}/node_modules/.bin/esbuild ${CMAKE_CURRENT_SOURCE_DIR}/main.ts
          --bundle --platform=node --format=esm --external:playwright-core --sourcemap=inline
          --log-level=warning --outfile=${web}/browser-tests.js
  DEPENDS ${sources} COMMENT "Bundling the browser tests" VERBATIM)
add_custom_target(test_browser ALL DEPENDS ${web}/browser-tests.js)
add_dependencies(test_browser uir_page uir-server)

add_test(NAME browser COMMAND ${NODE} --enable-source-maps ${web}/browser-tests.js)
set_tests_properties(browser PROPERTIES
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
