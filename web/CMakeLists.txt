# The page, bundled into the library uir_page. Nothing is written to the source tree.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

set(packages ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${packages}
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/package.json
          ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json .
  COMMAND ${NPM} ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
          $<IF:$<BOOL:${UIR_TESTS}>,--include=dev,--omit=dev>
  DEPENDS package.json package-lock.json
  COMMENT "Installing the page's npm packages" VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/embed/bundle.js .
  COMMAND ${NODE} bundle.js ${CMAKE_CURRENT_SOURCE_DIR}/src page_files.cpp
  DEPENDS ${packages} ${sources} embed/bundle.js tsconfig.json
  COMMENT "Bundling the page" VERBATIM)

add_library(uir_page STATIC ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
target_include_directories(uir_page PUBLIC embed)
