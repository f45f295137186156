#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/sha256.hpp"
#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kSeven("\x07\0\0\0", 4);

std::string reading(std::string_view url, std::string_view contents = kSeven, int size = 1) {
  return fmt::format(
      "%b = buffer {} dtype=i32 slot=0 url={} sha256={}\n%v = load %b\n"
      "%x = index %v 0\n%t = assert %x 7\n",
      size, url, sha256(contents));
}

TEST(DataFiles, ComeFromTheProgramsFolderAndNowhereElse) {
  const Workspace workspace;
  workspace.write("program/data/seven.bin", kSeven);
  std::filesystem::create_symlink(workspace.write("outside.bin", kSeven),
                                  workspace.path() / "program/link.bin");
  const auto run = [&](const std::string& text) {
    workspace.write("program/p.uir", text);
    const ShellResult result = workspace.shell("uir-oracle run program/p.uir");
    return fmt::format("exit {}\n{}", result.exit, result.err);
  };
  const auto invalid = [](const char* cause) {
    return testing::AllOf(testing::StartsWith("exit 2"), HasSubstr(cause));
  };
  EXPECT_EQ(run(reading("data/seven.bin")), "exit 0\n");
  EXPECT_THAT(run(reading("data/seven.bin", "other")), invalid("wrong hash"));
  EXPECT_THAT(run(reading("data/seven.bin", kSeven, 2)), invalid("wrong size"));
  EXPECT_THAT(run(reading("link.bin")), invalid("leaves the program's folder"));
  EXPECT_THAT(run(reading("data")), invalid("there is no file"));
}

/// Serves the workspace over TLS on loopback for as long as `sh session.sh` runs.
constexpr std::string_view kHttpsServer = R"(
import http.server, os, ssl, subprocess, threading
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("cert.pem", "key.pem")
server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
os.environ.update(PORT=str(server.server_port), CURL_CA_BUNDLE="cert.pem", no_proxy="*")
subprocess.run(["sh", "session.sh"])
)";

TEST(DataFiles, AreDownloadedOnceAndOnlyGoodOnesAreKept) {
  const Workspace workspace;
  workspace.write("server.py", kHttpsServer);
  workspace.write("seven.bin", kSeven);
  workspace.write("wrong.bin", "junk");
  workspace.write("template.uir", reading("https://127.0.0.1:PORT/FILE"));
  workspace.write("session.sh", R"sh(
    try() {
      sed "s/PORT/$PORT/; s/FILE/$1/" template.uir | uir-oracle run -
      echo "$1: exit $?, $(find .cache -type f 2>/dev/null | wc -l) cached"
    }
    try absent.bin; try wrong.bin; try seven.bin; rm seven.bin; try seven.bin
  )sh");
  const ShellResult result = workspace.shell(
      "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=test "
      "-addext subjectAltName=IP:127.0.0.1 && python3 server.py");
  EXPECT_EQ(result.out,
            "absent.bin: exit 3, 0 cached\nwrong.bin: exit 2, 0 cached\n"
            "seven.bin: exit 0, 1 cached\nseven.bin: exit 0, 1 cached\n");
  EXPECT_THAT(result.err, HasSubstr("error: cannot download https://127.0.0.1"));
}

}  // namespace
}  // namespace uir::test
