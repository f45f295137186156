#pragma once

#include <optional>
#include <string>

#include "http/connection.hpp"

namespace uir::server {

/// Takes the next request's line and headers off the connection, leaving out `Range`, which we do
/// not serve and cpp-httplib gives to a recursive regex. Gives nothing if the peer leaves or stays
/// silent. Refuses a head that is too long, too slow, or not framed by CRLF.
std::optional<std::string> receive_head(Connection& connection);

}  // namespace uir::server
