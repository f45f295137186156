#include "common/base64.hpp"

#include <nettle/base64.h>

namespace uir::server {

std::string to_base64(std::string_view bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(BASE64_DECODE_LENGTH(text.size()), '\0');
  size_t size = bytes.size();
  base64_decode_ctx decoder{};
  base64_decode_init(&decoder);
  if (base64_decode_update(&decoder, &size, reinterpret_cast<uint8_t*>(bytes.data()), text.size(),
                           text.data()) == 0 ||
      base64_decode_final(&decoder) == 0) {
    return {};
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace uir::server
