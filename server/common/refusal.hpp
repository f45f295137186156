#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace uir::server {

enum class Http {
  Ok = 200,
  Created = 201,
  Accepted = 202,
  NotModified = 304,
  BadRequest = 400,
  Unauthorized = 401,
  Forbidden = 403,
  NotFound = 404,
  MethodNotAllowed = 405,
  RequestTimeout = 408,
  Conflict = 409,
  LengthRequired = 411,
  ContentTooLarge = 413,
  UriTooLong = 414,
  UnsupportedMediaType = 415,
  Unprocessable = 422,
  TooManyRequests = 429,
  HeadersTooLarge = 431,
  InternalError = 500,
  Unavailable = 503,
};

/// We will not do what was asked. The message is for whoever asked, over HTTP or at a terminal, so
/// it holds nothing that they may not see. Any other exception is logged and never shown.
class Refusal : public std::runtime_error {
 public:
  template <class... Args>
  Refusal(Http status, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), status_(status) {}

  /// A 400 that reads "`FIELD` COMPLAINT".
  static Refusal of_field(const std::string& field, const std::string& complaint) {
    Refusal refusal(Http::BadRequest, "`{}` {}", field, complaint);
    refusal.field_ = field;
    return refusal;
  }

  Http status() const { return status_; }
  const std::string& field() const { return field_; }

 private:
  Http status_;
  std::string field_;
};

}  // namespace uir::server
