#include "http/head.hpp"

#include <strings.h>

#include "common/refusal.hpp"

namespace uir::server {
namespace {

constexpr size_t kMaxRequestLine = 4 << 10;
constexpr size_t kMaxHeaderLine = 8000;
constexpr size_t kMaxHead = 32 << 10;
constexpr size_t kMaxHeaders = 100;
constexpr std::chrono::seconds kIdleTime{60};
constexpr std::chrono::seconds kHeadTime{15};

/// The length of the line at the front of the input, or 0 if it is longer than `limit`.
size_t await_line(Connection& connection, size_t limit, Deadline deadline) {
  for (size_t searched = 0;;) {
    const std::string_view input = connection.input().substr(0, limit);
    if (const size_t end = input.find('\n', searched); end != std::string_view::npos) {
      if (end > 0 && input[end - 1] == '\r') return end + 1;
      throw Refusal(Http::BadRequest, "each line of a request's head must end in CRLF");
    }
    searched = input.size();
    if (searched == limit) return 0;
    if (!connection.receive(deadline)) {
      throw Refusal(Http::RequestTimeout, "the request's head did not arrive whole within {} s",
                    kHeadTime.count());
    }
  }
}

}  // namespace

std::optional<std::string> receive_head(Connection& connection) {
  const auto silent = [&] {
    return connection.input().empty() && !connection.receive(in(kIdleTime));
  };
  if (silent()) return {};
  // Some clients end a body with a line end that its length does not count (RFC 9112, 2.2).
  if (connection.input().starts_with("\r\n")) connection.consume(2);
  if (silent()) return {};
  const Deadline deadline = in(kHeadTime);
  std::string head;
  for (size_t lines = 0;; ++lines) {
    const size_t length =
        await_line(connection, lines == 0 ? kMaxRequestLine : kMaxHeaderLine, deadline);
    if (length == 0 && lines == 0) {
      throw Refusal(Http::UriTooLong, "a request line may have {} bytes", kMaxRequestLine);
    }
    if (length == 0 || lines > kMaxHeaders || head.size() + length > kMaxHead) {
      throw Refusal(Http::HeadersTooLarge,
                    "a request may have {} headers, of {} bytes each and {} bytes in all",
                    kMaxHeaders, kMaxHeaderLine, kMaxHead);
    }
    const std::string_view line = connection.input().substr(0, length);
    connection.consume(length);
    if (line == "\r\n" && lines == 0) throw Refusal(Http::BadRequest, "the request line is empty");
    if (line == "\r\n") return head += line;
    // The library would skip such a line, where a proxy might take it for the body's length.
    const size_t name = line.find_first_of(": \t\r");
    if (lines > 0 && (name == 0 || line[name] != ':')) {
      throw Refusal(Http::BadRequest, "a header must be NAME: VALUE");
    }
    if (lines == 0 || name != 5 || strncasecmp(line.data(), "Range", name) != 0) head += line;
  }
}

}  // namespace uir::server
