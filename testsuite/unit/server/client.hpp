#pragma once

#include <map>
#include <string>
#include <string_view>

#include "common/json.hpp"
#include "sandbox/descriptor.hpp"

namespace uir::server {

struct Reply {
  int status = 0;  ///< 0 if there was none.
  std::map<std::string, std::string> headers;
  std::string body;

  Json json() const { return Json::parse(body); }
  std::string detail() const { return json().at("detail"); }
};

/// A connection to a loopback port, over which a test can send any bytes at all.
class Socket {
 public:
  explicit Socket(int port);

  /// False once the other end has gone.
  bool send(std::string_view bytes) const;
  Reply receive();

 private:
  bool receive_more();

  sandbox::Descriptor socket_;
  std::string input_;
};

/// A loopback port that was free a moment ago.
int free_port();

/// Someone who uses the API. Every reply is held to openapi.json.
struct Client {
  int port = 0;
  std::string token;

  /// A path that does not start with a slash is under /api/v1/. Each header ends in CRLF.
  Reply request(const std::string& method, std::string path, const std::string& body = "",
                const std::string& headers = "") const;

  /// Expects a 200.
  Json get(const std::string& path) const;
  Reply post(const std::string& path, const Json& body) const;

  Reply submit(const std::string& archive, const std::string& assignment = "hw") const;
  /// Submits, and waits for the result.
  Json graded(const std::string& archive, const std::string& assignment = "hw") const;
  /// Polls until its `state` is that.
  Json await(const std::string& path, const std::string& state = "done") const;
};

/// Polls, generously. Throws if the condition never holds.
void eventually(const std::string& what, const std::function<bool()>& condition);

}  // namespace uir::server
