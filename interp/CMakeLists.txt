# The language: text in, exact values out. No processes, sockets or SQL.
add_library(uir_interp STATIC)
uir_sources(uir_interp base ir syntax elaborate schedule program eval shape)
target_include_directories(uir_interp PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(uir_interp PUBLIC cxx_std_20)
target_link_libraries(uir_interp PUBLIC fmt::fmt Threads::Threads PRIVATE nettle)
target_precompile_headers(uir_interp REUSE_FROM uir_headers)
set_property(SOURCE base/version.cpp PROPERTY COMPILE_DEFINITIONS UIR_VERSION="${PROJECT_VERSION}")
