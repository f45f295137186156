#include "http/message.hpp"

#include "base/text.hpp"

namespace uir::server {

Response json_response(const Json& body, Http status) {
  return {status, "application/json", json_line(body) + "\n"};
}

Response download(const std::string& name, std::string content_type, std::string body) {
  return {Http::Ok,
          std::move(content_type),
          std::move(body),
          {{"Content-Disposition", fmt::format(R"(attachment; filename="{}")", name)}}};
}

Response problem_response(const Refusal& refusal) {
  const Http status = refusal.status();
  Json problem{{"title", reason_phrase(status)},
               {"status", static_cast<int>(status)},
               {"detail", printable(refusal.what())}};
  if (!refusal.field().empty()) problem["field"] = refusal.field();
  Response response = json_response(problem, status);
  response.content_type = "application/problem+json";
  if (status == Http::Unauthorized) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == Http::TooManyRequests || status == Http::Unavailable) {
    response.headers.emplace_back("Retry-After", "5");
  }
  return response;
}

std::string_view reason_phrase(Http status) {
  switch (status) {
    case Http::Ok: return "OK";
    case Http::Created: return "Created";
    case Http::Accepted: return "Accepted";
    case Http::NotModified: return "Not Modified";
    case Http::BadRequest: return "Bad Request";
    case Http::Unauthorized: return "Unauthorized";
    case Http::Forbidden: return "Forbidden";
    case Http::NotFound: return "Not Found";
    case Http::MethodNotAllowed: return "Method Not Allowed";
    case Http::RequestTimeout: return "Request Timeout";
    case Http::Conflict: return "Conflict";
    case Http::LengthRequired: return "Length Required";
    case Http::ContentTooLarge: return "Content Too Large";
    case Http::UriTooLong: return "URI Too Long";
    case Http::UnsupportedMediaType: return "Unsupported Media Type";
    case Http::Unprocessable: return "Unprocessable Content";
    case Http::TooManyRequests: return "Too Many Requests";
    case Http::HeadersTooLarge: return "Request Header Fields Too Large";
    case Http::InternalError: return "Internal Server Error";
    case Http::Unavailable: return "Service Unavailable";
  }
  return {};
}

}  // namespace uir::server
