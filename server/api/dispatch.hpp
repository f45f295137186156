#pragma once

#include "api/call.hpp"

namespace uir::server {

/// Finds the route, admits the caller and answers, turning any failure into a problem document.
/// Counts and logs the request.
Response dispatch(Service& service, Request& request);

}  // namespace uir::server
