# Loading shared libraries would be most of the time that `run` takes on a small program, so
# uir-oracle carries its own copies of all but the C library.
find_library(SQLITE_ARCHIVE libsqlite3.a)
find_library(NETTLE_ARCHIVE libnettle.a)
if(UIR_SANITIZE OR NOT SQLITE_ARCHIVE OR NOT NETTLE_ARCHIVE OR NOT fmt_VERSION MATCHES "^9\\.")
  return()
endif()

add_library(uir_static_fmt OBJECT)
uir_sources(uir_static_fmt .)
target_link_libraries(uir_static_fmt PRIVATE fmt::fmt)
target_link_libraries(uir-oracle PRIVATE uir_static_fmt)
target_link_options(uir-oracle PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--as-needed,--whole-archive,${SQLITE_ARCHIVE},${NETTLE_ARCHIVE},--no-whole-archive,--gc-sections)
