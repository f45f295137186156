# The language: text in, exact values out. No processes, sockets or SQL.
add_library(uir_interp STATIC)
uir_sources(uir_interp base ir syntax elaborate schedule program eval shape)
target_include_directories(uir_interp PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(uir_interp PUBLIC cxx_std_20)
target_link_libraries(uir_interp PUBLIC fmt::fmt Threads::Threads PRIVATE nettle)
target_precompile_headers(uir_interp REUSE_FROM uir_headers)
set_property(SOURCE base/version.cpp PROPERTY COMPILE_DEFINITIONS UIR_VERSION="${PROJECT_VERSION}")

# The loops over lanes are written for the vectorizer. It computes both sides of a choice only if
# nobody reads the floating-point flags, and GCC's only if the choice has not become a tangle of jumps.
set(vectorize -fopenmp-simd -fno-trapping-math)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND vectorize -fvect-cost-model=dynamic -fno-thread-jumps)
else()
  list(APPEND vectorize -fno-unroll-loops -Wno-pass-failed)
endif()
set_source_files_properties(eval/lanes.cpp eval/chains.cpp PROPERTIES
  COMPILE_OPTIONS "${vectorize}" SKIP_PRECOMPILE_HEADERS ON)
