#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.hpp"

struct redisContext;

namespace uir::server {

struct RedisAddress {
  std::string host;
  int port = 6379;
  std::string user;
  std::string password;
  std::string database = "0";

  /// From redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]. Throws Undecided, without quoting it.
  static RedisAddress parse(std::string_view url);
};

/// A connection that is made when it is needed, and made again after a failure. Threads take turns.
class Redis {
 public:
  explicit Redis(RedisAddress address);

  /// The reply: null, an integer, a string of any bytes, or an array of those. Throws Undecided.
  Json command(const std::vector<std::string_view>& words);

 private:
  void connect();
  Json exchange(const std::vector<std::string_view>& words);

  const RedisAddress address_;
  std::mutex mutex_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

}  // namespace uir::server
