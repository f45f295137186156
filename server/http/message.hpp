#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/json.hpp"
#include "common/refusal.hpp"

namespace uir::server {

/// A request whose head has arrived. Its body stays on the wire until somebody asks for it, so a
/// caller without a token never gets to send one.
class Request {
 public:
  virtual ~Request() = default;

  /// HEAD reads as GET.
  virtual const std::string& method() const = 0;
  virtual const std::string& path() const = 0;
  virtual std::optional<std::string> header(const std::string& name) const = 0;
  virtual std::optional<std::string> query(const std::string& name) const = 0;

  /// Reads the body, once. Refuses it as soon as more than `limit` bytes have been decoded.
  virtual std::string body(size_t limit) = 0;
};

struct Response {
  Http status = Http::Ok;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  const char* cache_control = "no-store";
};

/// Called on many threads at once. It does not throw.
using RequestHandler = std::function<Response(Request&)>;

Response json_response(const Json& body, Http status = Http::Ok);

/// `name` must be safe in a header as it is.
Response download(const std::string& name, std::string content_type, std::string body);

/// RFC 9457's application/problem+json.
Response problem_response(const Refusal& refusal);

std::string_view reason_phrase(Http status);

}  // namespace uir::server
