#pragma once

#include <span>
#include <string_view>

/// Files of the source tree. CMakeLists.txt generates the definitions.
namespace uir::server {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// examples/*.uir and examples/*.c, by name.
std::span<const EmbeddedFile> example_files();

std::string_view openapi_document();

}  // namespace uir::server
