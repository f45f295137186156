#include <csignal>
#include <list>

#include "api/routes.hpp"
#include "base/files.hpp"
#include "classroom.hpp"
#include "conformity.hpp"

namespace uir::server {
namespace {

const std::string kHealthRequest = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n";
const std::string kRunHead = "POST /api/v1/run HTTP/1.1\r\nHost: localhost\r\n";

class Transport : public Classroom {
 protected:
  Transport() { serve("--workers 0 --max-file-size 1048576"); }

  Reply exchange(const std::string& bytes) const {
    Socket socket(port);
    socket.send(bytes);
    return socket.receive();
  }

  /// Sends up to 256 MiB, and expects the server to keep none of it.
  int flood(const std::string& start, const std::string& block) const {
    const size_t before = peak_kilobytes();
    Socket socket(port);
    socket.send(start);
    for (size_t sent = 0; sent < 256 << 20 && socket.send(block);) sent += block.size();
    EXPECT_LT(peak_kilobytes(), before + (64 << 10));
    return socket.receive().status;
  }

  size_t peak_kilobytes() const {
    const std::string status = read_file(fmt::format("/proc/{}/status", process->pid()));
    return std::stoul(status.substr(status.find("VmHWM:") + 6));
  }
};

TEST_F(Transport, RefusesEndlessInputWithFlatMemory) {
  const std::string block(1 << 16, 'a');
  std::string headers;
  while (headers.size() < block.size()) headers += "X-Padding: some more\r\n";
  EXPECT_EQ(flood("GET /", block), 414);
  EXPECT_EQ(flood("GET / HTTP/1.1\r\nCookie: ", block), 431);
  EXPECT_EQ(flood("GET / HTTP/1.1\r\n", headers), 431);
  EXPECT_EQ(flood(kRunHead + "Content-Length: 999999999999\r\n\r\n", block), 413);
  EXPECT_EQ(flood(kRunHead + "\r\n", block), 411);
  const std::string chunked = kRunHead + "Transfer-Encoding: chunked\r\n\r\n";
  EXPECT_EQ(flood(chunked, "10000\r\n" + block + "\r\n"), 413);
  EXPECT_EQ(flood(chunked + "1;", block), 400);
  EXPECT_EQ(exchange(kHealthRequest).status, 200);
}

TEST_F(Transport, CountsACompressedBodyAsItIsDecoded) {
  work.shell("head -c 20000000 /dev/zero | gzip >bomb; echo '%a = assert 1 1' | gzip >small");
  const std::string gzip = "Content-Encoding: gzip\r\n";
  EXPECT_EQ(anyone().request("POST", "run", work.read("bomb"), gzip).status, 413);
  EXPECT_EQ(anyone().request("POST", "run", work.read("small"), gzip).json()["verdict"], "pass");
  EXPECT_EQ(anyone().request("POST", "run", "not gzip", gzip).status, 400);
  EXPECT_EQ(anyone().request("POST", "run", "", "Content-Encoding: zstd\r\n").status, 415);
}

TEST_F(Transport, TakesChunksAndPipelinedRequestsOnOneConnection) {
  Socket socket(port);
  socket.send(kRunHead +
              "Transfer-Encoding: chunked\r\n\r\n5\r\n%a = \r\nb\r\nassert 1 2\n\r\n0\r\n\r\n" +
              kHealthRequest);
  EXPECT_EQ(socket.receive().json()["verdict"], "fail");
  EXPECT_EQ(socket.receive().json()["status"], "ok");
}

TEST_F(Transport, SkipsOneEmptyLineBeforeARequest) {
  EXPECT_EQ(exchange(fmt::format("\r\n{}", kHealthRequest)).status, 200);
  EXPECT_EQ(exchange(fmt::format("\r\n\r\n{}", kHealthRequest)).status, 400);
  EXPECT_EQ(exchange(fmt::format("Range: x\r\n{}", kHealthRequest)).status, 400);
}

TEST_F(Transport, NeverTakesAnUnreadBodyForARequest) {
  Socket socket(port);
  socket.send(fmt::format("POST /nowhere HTTP/1.1\r\nContent-Length: {}\r\n\r\n{}",
                          kHealthRequest.size(), kHealthRequest));
  EXPECT_EQ(socket.receive().status, 404);
  EXPECT_EQ(socket.receive().status, 0);
}

TEST_F(Transport, AsksForABodyOnlyIfItWillTakeIt) {
  const std::string expecting = kRunHead + "Expect: 100-continue\r\nContent-Length: ";
  EXPECT_EQ(exchange(expecting + "99999999\r\n\r\n").status, 413);
  Socket socket(port);
  socket.send(expecting + "1\r\n\r\n");
  EXPECT_EQ(socket.receive().status, 100);
  socket.send("\n");
  EXPECT_EQ(socket.receive().status, 200);
}

TEST_F(Transport, AnswersMalformedRequestsWithAProblem) {
  for (const std::string& request :
       {std::string("nonsense\r\n\r\n"), std::string("GET / HTTP/1.1\n\n"),
        kRunHead + "Content-Length: -1\r\n\r\n", kRunHead + "Content-Length : 1\r\n\r\na",
        kRunHead + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab",
        kRunHead + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"}) {
    const Reply reply = exchange(request);
    EXPECT_EQ(reply.status, 400) << request;
    expect_conformity("POST", "/api/v1/run", reply);
  }
  EXPECT_EQ(anyone().request("GET", "/" + std::string(4000, 'a')).status, 404);
  EXPECT_EQ(anyone().request("POST", "/" + std::string(4000, 'a')).status, 404);
  EXPECT_EQ(anyone().request("GET", "assignments/%ff%00%0d%0a").status, 404);
  EXPECT_EQ(anyone().request("GET", "run").headers["Allow"], "POST");
  const std::string range = "Range: bytes=" + std::string(7900, '1') + "-\r\n";
  EXPECT_EQ(anyone().request("GET", "/healthz", "", range).status, 200);
}

TEST_F(Transport, IdleConnectionsHoldNothingUp) {
  std::list<Socket> idle;
  for (int i = 0; i < 200; ++i) idle.emplace_back(port);
  EXPECT_EQ(exchange(kHealthRequest).status, 200);
  // Had the answer waited for any of them to time out, that one would now be closed.
  for (Socket& socket : idle) {
    socket.send(kHealthRequest);
    ASSERT_EQ(socket.receive().status, 200);
  }
}

TEST_F(Transport, ASecondServerCannotShareThePort) {
  const auto second = server(fmt::format("serve --port {}", port));
  EXPECT_EQ(second.exit, 3);
  EXPECT_THAT(second.err, HasSubstr("already in use"));
}

TEST_F(Transport, WithoutAccountsItIsForThisMachineAlone) {
  EXPECT_THAT(server("serve --host 0.0.0.0 --port 0").err, HasSubstr("only on loopback"));
  const auto status_with = [&](const std::string& headers) {
    return exchange("GET /api/v1/me HTTP/1.1\r\n" + headers + "\r\n\r\n").status;
  };
  for (const std::string host : {"localhost", "127.0.0.1:80", "[::1]:8411"}) {
    EXPECT_EQ(status_with(fmt::format("Host: {0}\r\nOrigin: http://{0}", host)), 200) << host;
  }
  for (const std::string host : {"example.test", "127.0.0.1.example.test", "localhost.test:80"}) {
    EXPECT_EQ(status_with("Host: " + host), 403) << host;
  }
  for (const std::string origin : {"http://example.test", "null", "http://localhost:3000"}) {
    EXPECT_EQ(status_with("Host: localhost:8411\r\nOrigin: " + origin), 403) << origin;
  }
}

TEST_F(Transport, AStopLetsARequestFinish) {
  const Socket idle(port);
  Socket socket(port);
  socket.send(kRunHead + "Expect: 100-continue\r\nContent-Length: 1\r\n\r\n");
  ASSERT_EQ(socket.receive().status, 100);
  kill(process->pid(), SIGTERM);
  eventually("it stops",
             [&] { return work.read("server.err").find("stopping") != std::string::npos; });
  socket.send("\n");
  EXPECT_EQ(socket.receive().status, 200);
}

TEST_F(Transport, ServesThePageWithItsPolicy) {
  Reply page = anyone().request("GET", "/");
  EXPECT_THAT(page.body, HasSubstr("<html"));
  EXPECT_THAT(page.headers["Content-Security-Policy"], HasSubstr("default-src 'none'"));
  const std::string etag = "If-None-Match: " + page.headers["ETag"] + "\r\n";
  EXPECT_EQ(anyone().request("GET", "/", "", etag).status, 304);
  EXPECT_TRUE(anyone()
                  .request("GET", "/", "", "Accept-Encoding: br, gzip\r\n")
                  .body.starts_with("\x1f\x8b"));
}

TEST_F(Transport, LogsAreJsonAndMetricsCount) {
  anyone().request("GET", "/%0a%22%ff");
  EXPECT_THAT(anyone().request("GET", "/metrics").body,
              HasSubstr("uir_http_requests_total{route=\"other\",status=\"404\"} 1\n"));
  std::istringstream lines(work.read("server.err"));
  Json last;
  for (std::string line; std::getline(lines, line);) last = Json::parse(line);
  EXPECT_EQ(last["path"], "/\n\"\xEF\xBF\xBD");
  EXPECT_EQ(last["status"], 404);
}

TEST_F(Transport, EveryRouteIsDescribedAndGuardedAsDescribed) {
  EXPECT_EQ(anyone().get("openapi.json"), api_description());
  size_t described = 0;
  for (const Json& operations : api_description()["paths"]) described += operations.size();
  EXPECT_EQ(described, routes().size());
  const Client student = account("ada");
  for (const Route& route : routes()) {
    std::string path(route.path);
    const std::string method(route.method);
    const Json& access =
        api_description()["paths"].at(path).at(method == "GET" ? "get" : "post").at("x-access");
    for (size_t open = 0; (open = path.find('{')) != std::string::npos;) {
      path.replace(open, path.find('}') - open + 1, "1");
    }
    EXPECT_EQ(anyone().request(method, path).status == 401, access != "anyone") << path;
    const int status = student.request(method, path).status;
    EXPECT_EQ(status == 403, access == "instructor") << path;
    EXPECT_LT(status, 500) << path;
  }
}

TEST(Conformity, NoticesWhatTheDescriptionDoesNotAllow) {
  const Json me{{"$ref", "#/components/schemas/Me"}};
  Json value{{"login", "a"}, {"name", ""}, {"role", "student"}};
  EXPECT_EQ(departure(value, me), " lacks \"accounts\"");
  value["accounts"] = 1;
  EXPECT_EQ(departure(value, me), ".accounts is not \"boolean\"");
  value.update({{"accounts", true}, {"token", ""}});
  EXPECT_EQ(departure(value, me), ".token is not described");
}

}  // namespace
}  // namespace uir::server
