#pragma once

#include <clang/Basic/SourceManager.h>

#include <cstdint>

/// These go by real files. `#line` and its kin can make code claim to be in a system header.
namespace uir::cc {

inline bool is_in_header(const clang::SourceManager& sources, clang::SourceLocation file_location) {
  const clang::FileEntry* file = sources.getFileEntryForID(sources.getFileID(file_location));
  return file != nullptr && file != sources.getFileEntryForID(sources.getMainFileID());
}

/// The line of the student's file that a location comes from, through macros and includes.
inline uint32_t students_line(const clang::SourceManager& sources, clang::SourceLocation location) {
  location = sources.getExpansionLoc(location);
  while (location.isValid() && is_in_header(sources, location)) {
    location = sources.getIncludeLoc(sources.getFileID(location));
  }
  const bool is_in_file =
      location.isValid() && sources.getFileEntryForID(sources.getFileID(location)) != nullptr;
  return is_in_file ? sources.getExpansionLineNumber(location) : 0;
}

}  // namespace uir::cc
