#pragma once

#include <string_view>

namespace uir {

std::string_view version();

}  // namespace uir
