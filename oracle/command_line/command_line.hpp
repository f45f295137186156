#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"

namespace CLI {
class App;
}

namespace uir {

/// The arguments of one command. The command declares what it takes, then calls parse().
/// CLI11 does the work, behind this class because its header takes ten seconds to compile.
class CommandLine {
 public:
  CommandLine(const std::string& name, const std::string& summary, std::vector<std::string> words);
  ~CommandLine();

  void flag(const std::string& names, bool& target, const std::string& help);

  /// `names` is "-k,--keep" for an option and "FILE" for a positional argument. T is std::string,
  /// int, uint64_t or double, an optional of one, or std::vector<std::string>.
  template <class T>
  void option(const std::string& names, T& target, const std::string& help);

  /// An option or positional argument that must be given: a string, an int or a vector of strings.
  template <class T>
  void required(const std::string& names, T& target, const std::string& help);

  void choice(const std::string& names, std::string& target,
              const std::vector<std::string>& choices, const std::string& help);

  /// The `--max-...` options.
  void limits(Limits& target);

  /// Fills the targets. Leaves the command, by an exception, on `--help` and on bad usage.
  void parse();

  struct Command {
    std::string_view name;
    std::string_view summary;
    int (*run)(CommandLine&);
  };

  /// In place of parse(): runs the command that the first word names, and gives its exit code.
  int dispatch(std::span<const Command> commands);

 private:
  std::unique_ptr<CLI::App> app_;
  std::vector<std::string> words_;
};

using Command = CommandLine::Command;

/// The whole of a main(). An exception is printed after `error:`, and the exit code is then 3.
int run_program(const std::string& name, const std::string& summary,
                std::span<const Command> commands, int argc, char** argv);

}  // namespace uir
