#include "client.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>

#include <sstream>
#include <thread>

#include "conformity.hpp"

namespace uir::server {
namespace {

constexpr int kPatienceSeconds = 180;

sockaddr_in loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

sandbox::Descriptor new_socket() {
  return sandbox::Descriptor(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

}  // namespace

Socket::Socket(int port) : socket_(new_socket()) {
  const timeval patience{kPatienceSeconds, 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const sockaddr_in address = loopback(port);
  if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    socket_ = sandbox::Descriptor();
  }
}

bool Socket::send(std::string_view bytes) const {
  return ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

bool Socket::receive_more() {
  std::array<char, 1 << 16> block{};
  const ssize_t count = recv(socket_.get(), block.data(), block.size(), 0);
  if (count > 0) input_.append(block.data(), count);
  return count > 0;
}

Reply Socket::receive() {
  while (input_.find("\r\n\r\n") == std::string::npos) {
    if (!receive_more()) return {};
  }
  const size_t head_size = input_.find("\r\n\r\n") + 4;
  std::istringstream head(input_.substr(0, head_size));
  Reply reply;
  std::string line;
  head >> line >> reply.status;
  std::getline(head, line);
  while (std::getline(head, line) && line != "\r") {
    line.pop_back();
    reply.headers[line.substr(0, line.find(':'))] = line.substr(line.find(':') + 2);
  }
  const size_t length = std::stoul("0" + reply.headers["Content-Length"]);
  while (input_.size() < head_size + length) {
    if (!receive_more()) return {};
  }
  reply.body = input_.substr(head_size, length);
  input_.erase(0, head_size + length);
  return reply;
}

int free_port() {
  const sandbox::Descriptor probe = new_socket();
  sockaddr_in address = loopback(0);
  socklen_t length = sizeof address;
  sandbox::must(bind(probe.get(), reinterpret_cast<sockaddr*>(&address), length), "bind");
  getsockname(probe.get(), reinterpret_cast<sockaddr*>(&address), &length);
  return ntohs(address.sin_port);
}

Reply Client::request(const std::string& method, std::string path, const std::string& body,
                      const std::string& headers) const {
  if (!path.starts_with('/')) path.insert(0, "/api/v1/");
  Socket socket(port);
  socket.send(fmt::format(
      "{} {} HTTP/1.1\r\nHost: localhost:{}\r\n{}{}Content-Length: {}\r\n\r\n{}", method, path,
      port, headers, token.empty() ? "" : "Authorization: Bearer " + token + "\r\n", body.size(),
      body));
  Reply reply = socket.receive();
  if (reply.status != 0) expect_conformity(method, path.substr(0, path.find('?')), reply);
  return reply;
}

Json Client::get(const std::string& path) const {
  const Reply reply = request("GET", path);
  EXPECT_EQ(reply.status, 200) << path << ": " << reply.body;
  return reply.json();
}

Reply Client::post(const std::string& path, const Json& body) const {
  return request("POST", path, body.dump(), "Content-Type: application/json\r\n");
}

Reply Client::submit(const std::string& archive, const std::string& assignment) const {
  return request("POST", "submissions?assignment=" + assignment, archive);
}

Json Client::graded(const std::string& archive, const std::string& assignment) const {
  const Reply reply = submit(archive, assignment);
  EXPECT_EQ(reply.status, 202) << reply.body;
  return await(reply.headers.at("Location"));
}

Json Client::await(const std::string& path, const std::string& state) const {
  Json latest;
  eventually(path + " is " + state, [&] { return (latest = get(path)).at("state") == state; });
  return latest;
}

void eventually(const std::string& what, const std::function<bool()>& condition) {
  using namespace std::chrono;
  const auto end = steady_clock::now() + seconds(kPatienceSeconds);
  for (milliseconds pause(5); !condition(); pause = std::min(2 * pause, milliseconds(100))) {
    if (steady_clock::now() > end) throw std::runtime_error("gave up waiting until " + what);
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace uir::server
