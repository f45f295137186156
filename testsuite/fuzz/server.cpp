#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/files.hpp"
#include "common/refusal.hpp"
#include "course/assignment_file.hpp"
#include "course/roster_file.hpp"
#include "http/head.hpp"
#include "jobs/archive.hpp"
#include "sandbox/temp_folder.hpp"
#include "targets.hpp"

namespace uir::readers {

using server::Refusal;

void roster(const std::string& input) {
  tolerating<Refusal>([&] {
    for (const server::Account& student : server::read_roster(input, std::nullopt).students) {
      require(server::canonical_login(student.login) == student.login, "logins are canonical");
    }
  });
}

void assignment(const std::string& input) {
  static const sandbox::TempFolder folder;
  const auto file = folder.path() / "assignment.toml";
  write_file(file, input);
  tolerating<Undecided>([&] { server::read_assignment_file(file); });
}

void submission(const std::string& input) {
  tolerating<Refusal>([&] { server::inspect_archive(input); });
}

void request_head(const std::string& input) {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0, "a socket pair");
  server::Connection connection(ends[0]);
  require(write(ends[1], input.data(), input.size()) >= 0, "the socket takes the input");
  close(ends[1]);
  tolerating<Refusal>([&] {
    while (const auto head = server::receive_head(connection)) {
      require(head->ends_with("\r\n\r\n"), "a head ends in an empty line");
    }
  });
}

}  // namespace uir::readers
