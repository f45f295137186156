#pragma once

#include <stop_token>

#include "http/connection.hpp"
#include "http/message.hpp"

namespace uir::server {

/// Answers one connection's requests in turn, until it closes, idles or the server stops.
void converse(Connection& connection, const RequestHandler& handler, const std::stop_token& stop);

}  // namespace uir::server
