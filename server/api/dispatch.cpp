#include "api/dispatch.hpp"

#include <algorithm>
#include <charconv>

#include "api/admission.hpp"
#include "api/routes.hpp"
#include "common/log.hpp"
#include "page_files.hpp"

namespace uir::server {
namespace {

/// Takes "/segment" off the front of a path.
std::string_view take_segment(std::string_view& path) {
  const std::string_view segment = path.substr(0, path.find('/', 1));
  path.remove_prefix(segment.size());
  return segment;
}

/// Fills in the call's name and id along the way.
bool path_matches(std::string_view pattern, Call& call) {
  std::string_view path = call.request.path();
  while (!pattern.empty() && path.starts_with('/')) {
    const std::string_view wanted = take_segment(pattern);
    const std::string_view given = take_segment(path).substr(1);
    if (wanted == "/{name}") {
      call.name = given;
    } else if (wanted == "/{id}") {
      const auto [end, error] = std::from_chars(given.begin(), given.end(), call.id);
      if (error != std::errc{} || end != given.end()) return false;
    } else if (wanted.substr(1) != given) {
      return false;
    }
  }
  return pattern.empty() && path.empty();
}

Response page_response(const web::PageFile& file, const Request& request) {
  Response response{
      .content_type = std::string(file.content_type),
      .headers = {{"ETag", std::string(file.etag)},
                  {"Vary", "Accept-Encoding"},
                  {"Content-Security-Policy", std::string(web::kContentSecurityPolicy)}},
      .cache_control = "no-cache"};
  if (request.header("If-None-Match") == file.etag) {
    response.status = Http::NotModified;
  } else if (request.header("Accept-Encoding").value_or("").find("gzip") != std::string::npos) {
    response.body = file.gzipped;
    response.headers.emplace_back("Content-Encoding", "gzip");
  } else {
    response.body = file.bytes;
  }
  return response;
}

/// `pattern` is left as that of the route that was found.
Response route_call(Call& call, std::string_view& pattern) {
  const Request& request = call.request;
  std::string allowed;
  for (const Route& route : routes()) {
    if (!path_matches(route.path, call)) continue;
    if (route.method == request.method()) {
      pattern = route.path;
      admit(call, route.access);
      return route.answer(call);
    }
    allowed += fmt::format("{}{}", allowed.empty() ? "" : ", ", route.method);
  }
  admit(call, Access::Anyone);
  for (const web::PageFile& file : web::page_files()) {
    if (file.path != request.path()) continue;
    pattern = file.path;
    if (request.method() == "GET") return page_response(file, request);
    allowed = "GET";
  }
  if (allowed.empty()) throw Refusal(Http::NotFound, "no such route; see /api/v1/openapi.json");
  Response response = problem_response(Refusal(Http::MethodNotAllowed, "use {}", allowed));
  response.headers.emplace_back("Allow", allowed);
  return response;
}

Response answer_call(Call& call, std::string_view& pattern) {
  try {
    return route_call(call, pattern);
  } catch (const Refusal& refusal) {
    return problem_response(refusal);
  } catch (const SQLite::Exception& error) {
    log(Level::Error, "database_failed", {{"route", pattern}, {"error", error.what()}});
    return problem_response(
        Refusal(Http::Unavailable, "the database cannot be used now, and nothing was changed"));
  } catch (const std::exception& error) {
    log(Level::Error, "request_failed", {{"route", pattern}, {"error", error.what()}});
    return problem_response(Refusal(Http::InternalError, "the server failed; its log says why"));
  }
}

/// Pages poll and editors diagnose all the time, so by default only changes and refusals show.
Level level_of(const Request& request, Http status) {
  const bool changed = status == Http::Created || status == Http::Accepted ||
                       (request.method() == "POST" && request.path().ends_with("/apply"));
  return changed || status >= Http::BadRequest ? Level::Info : Level::Debug;
}

}  // namespace

Response dispatch(Service& service, Request& request) {
  const auto start = std::chrono::steady_clock::now();
  Call call{service, request};
  std::string_view pattern = "other";
  Response response = answer_call(call, pattern);

  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  service.metrics.count(pattern, response.status, time.count());
  if (const Level level = level_of(request, response.status); logs(level)) {
    log(level, "request",
        {{"method", request.method()},
         {"path", request.path()},
         {"status", response.status},
         {"login", call.who.login},
         {"milliseconds", std::round(time.count() * 1e5) / 100}});
  }
  return response;
}

}  // namespace uir::server
