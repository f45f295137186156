#include "queue/redis.hpp"

#include <fcntl.h>
#include <hiredis/hiredis.h>

#include <charconv>
#include <span>

#include "base/undecided.hpp"

namespace uir::server {
namespace {

constexpr timeval kConnectTime{5, 0};
constexpr timeval kReplyTime{30, 0};

Json reply_value(const redisReply& reply) {
  switch (reply.type) {
    case REDIS_REPLY_ERROR: throw Undecided("Redis says: {}", reply.str);
    case REDIS_REPLY_NIL: return nullptr;
    case REDIS_REPLY_INTEGER: return reply.integer;
    case REDIS_REPLY_ARRAY: break;
    default: return std::string(reply.str, reply.len);
  }
  Json array = Json::array();
  for (const redisReply* element : std::span(reply.element, reply.elements)) {
    array.push_back(reply_value(*element));
  }
  return array;
}

[[noreturn]] void refuse_url() {
  throw Undecided("the queue must be redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");
}

}  // namespace

RedisAddress RedisAddress::parse(std::string_view url) {
  constexpr std::string_view kScheme = "redis://";
  constexpr size_t kNone = std::string_view::npos;
  if (!url.starts_with(kScheme)) refuse_url();
  url.remove_prefix(kScheme.size());
  RedisAddress address;
  if (const size_t at = url.rfind('@'); at != kNone) {
    const size_t colon = url.substr(0, at).find(':');
    if (colon != kNone) address.user = url.substr(0, colon);
    address.password = url.substr(0, at).substr(colon + 1);
    url.remove_prefix(at + 1);
  }
  if (const size_t slash = url.find('/'); slash != kNone) {
    if (slash + 1 < url.size()) address.database = url.substr(slash + 1);
    url = url.substr(0, slash);
  }
  if (const size_t colon = url.rfind(':'); colon != kNone && !url.ends_with(']')) {
    const auto [end, error] = std::from_chars(url.data() + colon + 1, url.end(), address.port);
    if (error != std::errc{} || end != url.end()) refuse_url();
    url = url.substr(0, colon);
  }
  address.host = url.starts_with('[') ? url.substr(1, url.size() - 2) : url;
  if (address.host.empty() || address.port < 1 || address.port > 65535) refuse_url();
  return address;
}

Redis::Redis(RedisAddress address) : address_(std::move(address)), context_(nullptr, redisFree) {}

Json Redis::command(const std::vector<std::string_view>& words) {
  const std::lock_guard lock(mutex_);
  try {
    if (!context_) connect();
    return exchange(words);
  } catch (const Undecided&) {
    context_.reset();
    throw;
  }
}

void Redis::connect() {
  context_.reset(redisConnectWithTimeout(address_.host.c_str(), address_.port, kConnectTime));
  if (!context_) throw std::bad_alloc();
  if (context_->err != 0) {
    throw Undecided("cannot reach Redis at {}:{}: {}", address_.host, address_.port,
                    context_->errstr);
  }
  fcntl(context_->fd, F_SETFD, FD_CLOEXEC);
  redisSetTimeout(context_.get(), kReplyTime);
  if (!address_.password.empty()) {
    exchange({"AUTH", address_.user.empty() ? "default" : address_.user, address_.password});
  }
  exchange({"SELECT", address_.database});
}

Json Redis::exchange(const std::vector<std::string_view>& words) {
  std::vector<const char*> starts;
  std::vector<size_t> lengths;
  for (const std::string_view word : words) {
    starts.push_back(word.data());
    lengths.push_back(word.size());
  }
  const std::unique_ptr<void, void (*)(void*)> reply(
      redisCommandArgv(context_.get(), static_cast<int>(words.size()), starts.data(),
                       lengths.data()),
      freeReplyObject);
  if (!reply) throw Undecided("lost Redis: {}", context_->errstr);
  return reply_value(*static_cast<const redisReply*>(reply.get()));
}

}  // namespace uir::server
