// The one file that knows cpp-httplib. The library parses requests, decodes bodies and writes
// responses, through a stream of ours that decides how much it may read and for how long.
#include "http/conversation.hpp"

#include <httplib.h>
#include <strings.h>

#include <atomic>
#include <charconv>
#include <utility>

#include "http/head.hpp"

namespace uir::server {
namespace {

constexpr std::chrono::seconds kStallTime{30};
constexpr std::chrono::seconds kTransferTime{600};
/// What may arrive without any content coming of it: the library buffers a chunk's size line whole.
constexpr size_t kMaxFraming = 256 << 10;
constexpr size_t kMaxBodiesInMemory = 1 << 30;
/// Never refused for want of memory, so that large transfers cannot shut everybody out.
constexpr size_t kSmallBody = 1 << 20;

std::atomic<size_t> bodies_in_memory = 0;

Refusal crowding() {
  return Refusal(Http::Unavailable, "too many large transfers are in progress");
}

/// One request's bytes, as the library sees them. It is not told of the socket. Which of these
/// functions are virtual differs between releases, so none says `override`.
// NOLINTBEGIN(modernize-use-override)
class Wire : public httplib::Stream {
 public:
  Wire(Connection& connection, std::string head)
      : connection_(connection), head_(std::move(head)) {}

  /// How far past the head the library may read, from here.
  size_t allowance = 0;
  std::string output;

  ssize_t read(char* bytes, size_t size) {
    if (head_read_ < head_.size()) {
      const size_t count = head_.copy(bytes, size, head_read_);
      head_read_ += count;
      return static_cast<ssize_t>(count);
    }
    if (allowance == 0) return -1;
    if (connection_.input().empty() && !connection_.receive(std::min(deadline_, in(kStallTime)))) {
      return -1;
    }
    const size_t count = connection_.input().copy(bytes, std::min(size, allowance));
    connection_.consume(count);
    allowance -= count;
    return static_cast<ssize_t>(count);
  }

  ssize_t write(const char* bytes, size_t size) {
    output.append(bytes, size);
    return static_cast<ssize_t>(size);
  }

  bool flush() { return connection_.send(std::exchange(output, {}), in(kTransferTime)); }

  bool is_readable() const { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  socket_t socket() const { return INVALID_SOCKET; }
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  time_t duration() const { return 0; }

 private:
  Connection& connection_;
  const std::string head_;
  size_t head_read_ = 0;
  const Deadline deadline_ = in(kTransferTime);
};
// NOLINTEND(modernize-use-override)

/// One request, from its head to its response.
class Exchange : public Request {
 public:
  explicit Exchange(Wire& wire) : wire_(wire) {}
  ~Exchange() override { bodies_in_memory -= held_; }

  /// Keeps the request as it was sent, and leaves the library one that it cannot mishandle: no path
  /// for its regexes, no type for its form parsers, no wish for its slow compression.
  void adopt(httplib::Request& parsed) {
    method_ = parsed.method == "HEAD" ? "GET" : parsed.method;
    path_ = std::exchange(parsed.path, "/");
    params_ = std::move(parsed.params);
    headers_ = parsed.headers;
    for (const char* name : {"Content-Type", "Accept-Encoding", "Expect", "Upgrade"}) {
      parsed.headers.erase(name);
    }
    body_left_ = header("Transfer-Encoding") || headers_.count("Content-Length") > 1 ||
                 header("Content-Length").value_or("0") != "0";
  }

  /// Whether the next request starts where this one's reading stopped.
  bool in_step() const { return !body_left_; }

  /// Counts more bytes of either body until the exchange ends, and says whether there is room.
  bool hold(size_t bytes) {
    held_ += bytes;
    return (bodies_in_memory += bytes) <= kMaxBodiesInMemory || held_ <= kSmallBody;
  }

  const httplib::ContentReader* reader = nullptr;

  const std::string& method() const override { return method_; }
  const std::string& path() const override { return path_; }
  std::optional<std::string> header(const std::string& name) const override {
    return lookup(headers_, name);
  }
  std::optional<std::string> query(const std::string& name) const override {
    return lookup(params_, name);
  }

  std::string body(size_t limit) override {
    body_left_ = true;
    if (declared_length() > limit) refuse_size(limit);
    const std::string coding = header("Content-Encoding").value_or("identity");
    if (coding != "identity" && coding != "gzip" && coding != "deflate") {
      throw Refusal(Http::UnsupportedMediaType, "Content-Encoding may be gzip or deflate");
    }
    if (header("Expect")) {
      wire_.output = "HTTP/1.1 100 Continue\r\n\r\n";
      wire_.flush();
    }
    std::string body;
    bool crowded = false;
    size_t received = 0;
    wire_.allowance = kMaxFraming;
    const bool whole = (*reader)([&](const char* bytes, size_t size) {
      received += size;
      crowded = !hold(size);
      if (crowded || received > limit) return false;
      body.append(bytes, size);
      wire_.allowance = kMaxFraming;
      return true;
    });
    wire_.allowance = 0;
    if (received > limit) refuse_size(limit);
    if (crowded) throw crowding();
    if (!whole) throw Refusal(Http::BadRequest, "the body is cut short or wrongly encoded");
    body_left_ = false;
    return body;
  }

 private:
  template <class Map>
  static std::optional<std::string> lookup(const Map& map, const std::string& name) {
    const auto found = map.find(name);
    return found == map.end() ? std::nullopt : std::optional(found->second);
  }

  [[noreturn]] static void refuse_size(size_t limit) {
    throw Refusal(Http::ContentTooLarge, "the body may have {} MiB", limit >> 20);
  }

  /// 0 for a chunked body.
  uint64_t declared_length() const {
    const size_t framings = headers_.count("Content-Length") + headers_.count("Transfer-Encoding");
    if (framings == 0) {
      throw Refusal(Http::LengthRequired, "send a body, with a Content-Length or in chunks");
    }
    if (framings == 1) {
      if (strcasecmp(header("Transfer-Encoding").value_or("").c_str(), "chunked") == 0) return 0;
      const std::string text = header("Content-Length").value_or("");
      uint64_t length = UINT64_MAX;
      const char* end = text.data() + text.size();
      if (!text.empty() && std::from_chars(text.data(), end, length).ptr == end) return length;
    }
    throw Refusal(Http::BadRequest, "give either one Content-Length or chunked Transfer-Encoding");
  }

  Wire& wire_;
  std::string method_;
  std::string path_;
  httplib::Params params_;
  httplib::Headers headers_;
  bool body_left_ = true;
  size_t held_ = 0;
};

class Conversation : public httplib::Server {
 public:
  Conversation(Connection& connection, const RequestHandler& handler, std::stop_token stop)
      : connection_(connection), handler_(handler), stop_(std::move(stop)) {
    // Only a route can be given the body's reader, so every POST takes the one route.
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      if (request.method == "POST") return HandlerResponse::Unhandled;
      Response answer = handler_(*exchange_);
      // A slow reader keeps it in memory.
      fill(response,
           exchange_->hold(answer.body.size()) ? std::move(answer) : problem_response(crowding()));
      return HandlerResponse::Handled;
    });
    Post("/", [this](const httplib::Request&, httplib::Response& response,
                     const httplib::ContentReader& reader) {
      exchange_->reader = &reader;
      fill(response, handler_(*exchange_));
    });
    set_error_handler(Handler([](const httplib::Request&, httplib::Response& response) {
      if (!response.body.empty()) return;
      fill(response, problem_response(Refusal(Http::BadRequest, "the request is not HTTP/1.1")));
      response.set_header("Content-Length", std::to_string(response.body.size()));
    }));
    set_post_routing_handler([this](const httplib::Request&, httplib::Response& response) {
      closing_ = closing_ || !exchange_->in_step() || stop_.stop_requested();
      response.headers.erase("Keep-Alive");
      response.headers.erase("Connection");
      response.set_header("Connection", closing_ ? "close" : "keep-alive");
    });
  }

  void run() {
    while (!closing_ && !stop_.stop_requested()) {
      std::optional<std::string> head = receive_head(connection_);
      if (!head) return;
      connection_.busy = true;
      Wire wire(connection_, std::move(*head));
      Exchange exchange(wire);
      exchange_ = &exchange;
      const bool answered = process(*this, wire, [&](auto& parsed) { exchange.adopt(parsed); });
      if (!answered || !wire.flush()) return;
      connection_.busy = false;
    }
    if (!stop_.stop_requested()) connection_.linger();
  }

 private:
  /// A template, so that only the form that this release of the library has is compiled.
  template <class Self, class Setup>
  static bool process(Self& self, Wire& wire, const Setup& setup) {
    if constexpr (requires { self.process_request(wire, false, self.closing_, setup); }) {
      return self.process_request(wire, false, self.closing_, setup);
    } else {
      return self.process_request(wire, "", 0, "", 0, false, self.closing_, setup);
    }
  }

  static void fill(httplib::Response& target, Response response) {
    target.status = static_cast<int>(response.status);
    target.body = std::move(response.body);
    target.set_header("Content-Type", response.content_type);
    target.set_header("Cache-Control", response.cache_control);
    target.set_header("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) target.set_header(name, value);
  }

  Connection& connection_;
  const RequestHandler& handler_;
  const std::stop_token stop_;
  Exchange* exchange_ = nullptr;
  bool closing_ = false;
};

}  // namespace

void converse(Connection& connection, const RequestHandler& handler, const std::stop_token& stop) {
  try {
    Conversation(connection, handler, stop).run();
  } catch (const Refusal& refusal) {
    const Response problem = problem_response(refusal);
    connection.send(fmt::format("HTTP/1.1 {} {}\r\nConnection: close\r\nContent-Type: {}\r\n"
                                "Content-Length: {}\r\n\r\n{}",
                                static_cast<int>(problem.status), reason_phrase(problem.status),
                                problem.content_type, problem.body.size(), problem.body),
                    in(kStallTime));
    connection.linger();
  }
}

}  // namespace uir::server
