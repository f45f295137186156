#pragma once

#include <string>

namespace uir::server {

/// 192 bits from the kernel, in hex.
std::string random_secret();

}  // namespace uir::server
