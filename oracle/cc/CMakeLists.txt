# Name another llvm-config here to build against another clang.
find_program(UIR_LLVM_CONFIG NAMES llvm-config-14 llvm-config-19 llvm-config REQUIRED)
foreach(item version prefix bindir includedir libdir)
  execute_process(COMMAND ${UIR_LLVM_CONFIG} --${item} OUTPUT_VARIABLE llvm_${item}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# Makes FILE's text the constant NAME, in a header that is included as "cc/HEADER".
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
function(uir_cc_embed file name header)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${generated}/cc/${header} @ONLY
       CONTENT "#pragma once\ninline constexpr const char* @name@ = R\"uir(@text@)uir\";\n")
endfunction()

uir_library(uir_cc uir_sandbox)
uir_cc_embed(gpu_harness.cu kGpuHarness gpu_harness.hpp)
target_include_directories(uir_cc PRIVATE ${generated})
set_property(SOURCE jobs.cpp PROPERTY COMPILE_DEFINITIONS
             UIR_LLVM_VERSION="${llvm_version}" UIR_LLVM_PREFIX="${llvm_prefix}")

add_subdirectory(helper)
add_dependencies(uir_cc uir-cc)
