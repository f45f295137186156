#pragma once

#include <span>
#include <string_view>

namespace uir::web {

/// One file of the page. The build generates these from web/src.
struct PageFile {
  std::string_view path;  ///< The route: "/", "/page.js" and so on.
  std::string_view content_type;
  std::string_view etag;  ///< Quoted, as the header wants it.
  std::string_view bytes;
  std::string_view gzipped;
};

std::span<const PageFile> page_files();

/// What the page needs and no more. CodeMirror writes its own style element.
inline constexpr std::string_view kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

}  // namespace uir::web
