#include "base/version.hpp"

namespace uir {

std::string_view version() { return UIR_VERSION; }

}  // namespace uir
