#include "base/sha256.hpp"

#include <fmt/format.h>
#include <nettle/sha2.h>

#include <array>
#include <cstdint>

namespace uir {

std::string sha256(std::span<const std::byte> bytes) {
  sha256_ctx context{};
  sha256_init(&context);
  if (!bytes.empty()) {
    sha256_update(&context, bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  }
  std::array<uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace uir
