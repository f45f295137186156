#pragma once

#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <string>

#include "client.hpp"
#include "support/workspace.hpp"

namespace uir::server {

using ::testing::HasSubstr;
using ::testing::Not;

/// A program that runs beside the test, in its workspace, with its output in NAME.out and NAME.err.
class Background {
 public:
  Background(const test::Workspace& workspace, const std::string& name, const std::string& command);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  int pid() const { return pid_; }
  /// Sends the signal, and gives the exit code, or -1 if the signal killed it.
  int stop(int signal);

 private:
  int pid_ = 0;
};

// Compilers for the tests of Classroom::open. Each is a shell script without its first line.
extern const std::string kRightCompiler;
/// Passes `adds`, `rejects` and the hidden test, and never sees an assert fail.
extern const std::string kLenientCompiler;

/// A course on one database, run through the real programs.
class Classroom : public ::testing::Test {
 protected:
  ~Classroom() override;

  /// Runs `uir-server ARGUMENTS` on the database.
  test::ShellResult server(const std::string& arguments) const;
  /// The same, expecting it to succeed. Gives its output.
  std::string admin(const std::string& arguments) const;

  /// Starts the server, or starts it again on the same port. `prefix` comes before the program.
  void serve(const std::string& options = "--workers 1", const std::string& prefix = "");

  Client anyone() const { return {port}; }
  /// Call it after serve().
  Client account(const std::string& login, const std::string& role = "student") const;

  /// Opens `hw` from the folder `tests`. Its tests are adds (1), fails (2), rejects (3) and the
  /// hidden zebra (4).
  void open(const std::string& more_toml = "") const;

  /// A tarball of these files.
  static std::string pack(const std::map<std::string, std::string>& files);
  static std::string compiler(const std::string& script);

  /// The first column of the first row.
  std::string query(const std::string& sql, const std::string& database = "class.db") const;

  test::Workspace work;
  std::unique_ptr<Background> process;
  int port = 0;
};

}  // namespace uir::server
