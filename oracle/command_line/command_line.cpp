#include "command_line/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "base/version.hpp"

namespace uir {
namespace {

constexpr int kErrorExit = 3;

struct HelpShown {};

std::string list_commands(const CLI::App& app, std::span<const Command> commands) {
  std::string text = fmt::format("{}\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n",
                                 app.get_description(), app.get_name());
  for (const Command& command : commands) {
    text += fmt::format("  {:<13}{}\n", command.name, command.summary);
  }
  return text + fmt::format("\nSee `{} COMMAND --help` for its options.\n", app.get_name());
}

}  // namespace

CommandLine::CommandLine(const std::string& name, const std::string& summary,
                         std::vector<std::string> words)
    : app_(std::make_unique<CLI::App>(summary, name)), words_(std::move(words)) {}

CommandLine::~CommandLine() = default;

void CommandLine::flag(const std::string& names, bool& target, const std::string& help) {
  app_->add_flag(names, target, help);
}

template <class T>
void CommandLine::option(const std::string& names, T& target, const std::string& help) {
  CLI::Option* added = app_->add_option(names, target, help);
  // Otherwise `--print %a FILE` would take FILE for a second name.
  if (added->nonpositional()) added->allow_extra_args(false);
}

template <class T>
void CommandLine::required(const std::string& names, T& target, const std::string& help) {
  app_->add_option(names, target, help)->required();
}

using Text = const std::string&;
template void CommandLine::option(Text, std::string&, Text);
template void CommandLine::option(Text, int&, Text);
template void CommandLine::option(Text, uint64_t&, Text);
template void CommandLine::option(Text, double&, Text);
template void CommandLine::option(Text, std::optional<std::string>&, Text);
template void CommandLine::option(Text, std::optional<int>&, Text);
template void CommandLine::option(Text, std::optional<uint64_t>&, Text);
template void CommandLine::option(Text, std::optional<double>&, Text);
template void CommandLine::option(Text, std::vector<std::string>&, Text);
template void CommandLine::required(Text, std::string&, Text);
template void CommandLine::required(Text, int&, Text);
template void CommandLine::required(Text, std::vector<std::string>&, Text);

void CommandLine::choice(const std::string& names, std::string& target,
                         const std::vector<std::string>& choices, const std::string& help) {
  app_->add_option(names, target, help)->check(CLI::IsMember(choices));
}

void CommandLine::limits(Limits& target) {
  for (const auto& [limit, option, counts] : kLimitOptions) {
    app_->add_option(std::string(option), target.*limit,
                     fmt::format("Most {} (default {})", counts, target.*limit))
        ->group("Limits");
  }
}

void CommandLine::parse() {
  try {
    app_->parse(std::vector(words_.rbegin(), words_.rend()));
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app_->help());
    throw HelpShown{};
  } catch (const CLI::ParseError& error) {
    throw Undecided("{} (see `{} --help`)", error.what(), app_->get_name());
  }
}

int CommandLine::dispatch(std::span<const Command> commands) {
  if (words_.empty()) {
    fmt::print(stderr, "{}", list_commands(*app_, commands));
    return kErrorExit;
  }
  const std::string& word = words_.front();
  if (word == "--help" || word == "-h" || word == "help") {
    fmt::print("{}", list_commands(*app_, commands));
    return 0;
  }
  const auto command = std::ranges::find(commands, word, &Command::name);
  if (command == commands.end()) {
    throw Undecided("`{}` is not a command (see `{} --help`)", word, app_->get_name());
  }
  CommandLine rest(app_->get_name() + " " + word, std::string(command->summary),
                   {words_.begin() + 1, words_.end()});
  return command->run(rest);
}

int run_program(const std::string& name, const std::string& summary,
                std::span<const Command> commands, int argc, char** argv) {
  try {
    if (argc == 2 && std::string_view(argv[1]) == "--version") {
      fmt::print("{} {}\n", name, version());
      return 0;
    }
    const int exit = CommandLine(name, summary, {argv + 1, argv + argc}).dispatch(commands);
    if (std::fflush(stdout) != 0) throw Undecided("cannot write to standard output");
    return exit;
  } catch (const HelpShown&) {
    return 0;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "error: out of memory\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", printable(error.what()));
  }
  return kErrorExit;
}

}  // namespace uir
