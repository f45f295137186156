#pragma once

#include <cstdint>
#include <string_view>

namespace uir::cc {

/// Which of kCommonHeaders a file includes before anything that could change their meaning, as a
/// bit for each. uir-cc may take those precompiled.
uint8_t leading_headers(std::string_view source);

}  // namespace uir::cc
