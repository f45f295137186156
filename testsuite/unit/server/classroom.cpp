#include "classroom.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

#include "common/sql.hpp"
#include "jobs/archive_format.hpp"

namespace uir::server {

const std::string kLenientCompiler = R"(
while read -r line; do
  case $line in *true*) echo 'invalid: types' >&2; exit 2;; esac
done <"$2"
)";

const std::string kRightCompiler = R"(
while read -r line; do
  case $line in
    *true*) echo 'invalid: types' >&2; exit 2;;
    *'%sum 3') echo 'assert failed: %ok' >&2; exit 1;;
  esac
done <"$2"
)";

Background::Background(const test::Workspace& workspace, const std::string& name,
                       const std::string& command) {
  workspace.write(name + ".out", "");
  std::string script = fmt::format(
      "cd '{0}' && export PATH='{1}':\"$PATH\" XDG_CACHE_HOME='{0}/.cache' "
      "XDG_DATA_HOME='{0}/.data' "
      "TMPDIR='{0}' && exec {2} </dev/null >>{3}.out 2>>{3}.err",
      workspace.path().string(), test::program_folder().string(), command, name);
  std::string shell = "/bin/sh";
  std::string option = "-c";
  std::array<char*, 4> words{shell.data(), option.data(), script.data()};
  EXPECT_EQ(posix_spawn(&pid_, words[0], nullptr, nullptr, words.data(), environ), 0);
}

Background::~Background() {
  if (pid_ != 0) stop(SIGKILL);
}

int Background::stop(int signal) {
  int status = 0;
  kill(pid_, signal);
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Classroom::~Classroom() {
  if (!process) return;
  EXPECT_EQ(process->stop(SIGTERM), 0);
  if (HasFailure()) std::cerr << work.read("server.err");
}

test::ShellResult Classroom::server(const std::string& arguments) const {
  return work.shell("UIR_DB=class.db uir-server " + arguments);
}

std::string Classroom::admin(const std::string& arguments) const {
  const test::ShellResult result = server(arguments);
  EXPECT_EQ(result.exit, 0) << arguments << ": " << result.err;
  return result.out;
}

void Classroom::serve(const std::string& options, const std::string& prefix) {
  process.reset();
  process = std::make_unique<Background>(
      work, "server",
      fmt::format("{} {}/uir-server serve --db class.db --port {} {}", prefix,
                  test::program_folder().string(), port, options));
  std::string said;
  eventually("the server listens",
             [&] { return (said = work.read("server.out")).ends_with('\n'); });
  port = std::stoi(said.substr(said.rfind(':') + 1));
}

Client Classroom::account(const std::string& login, const std::string& role) const {
  std::string token = admin(fmt::format("account add {} --role {}", login, role));
  token.pop_back();
  return {port, token};
}

void Classroom::open(const std::string& more_toml) const {
  work.write("tests/adds.uir", "# expect: pass\n%sum = add 1 1\n%ok = assert %sum 2\n");
  work.write("tests/fails.uir", "# expect: assert_fail\n%sum = add 1 1\n%ok = assert %sum 3\n");
  work.write("tests/rejects.uir", "# expect: invalid\n%sum = add 1 true\n");
  work.write("tests/zebra.uir", "# expect: pass\n%zebra = add 7 7\n%ok = assert %zebra 14\n");
  work.write("hw.toml", "name = 'hw'\nsuite = 'tests'\nhidden = 'zebra'\n" + more_toml);
  admin("assignment open hw.toml");
}

std::string Classroom::pack(const std::map<std::string, std::string>& files) {
  return make_tarball(files);
}

std::string Classroom::compiler(const std::string& script) {
  return pack({{"compiler", "#!/bin/sh\n" + script}});
}

std::string Classroom::query(const std::string& sql, const std::string& database) const {
  Sql connection((work.path() / database).string(), SQLite::OPEN_READWRITE, 60'000);
  return select<std::string>(connection, sql);
}

}  // namespace uir::server
