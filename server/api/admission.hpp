#pragma once

#include "api/routes.hpp"

namespace uir::server {

/// Sets who the caller is, or refuses them. Without accounts, anyone on this machine is the
/// instructor `local`, but no page from another site is.
void admit(Call& call, Access access);

}  // namespace uir::server
