#pragma once

#include <stop_token>

#include "queue/queue.hpp"
#include "queue/redis.hpp"

namespace uir::server {

/// The server's end of streams.hpp: offers the queue's jobs and records what workers say, until
/// asked to stop. It keeps no state, and waits for Redis whenever that is away.
void relay(Queue& queue, const RedisAddress& address, const std::stop_token& stop);

}  // namespace uir::server
