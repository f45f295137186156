#include "suite/compiler.hpp"

#include <wordexp.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "sandbox/process.hpp"

namespace uir {
namespace {

namespace fs = std::filesystem;

/// The words of a plain command; none if it needs a real shell.
std::vector<std::string> plain_words(const std::string& command) {
  wordexp_t expansion{};
  if (wordexp(command.c_str(), &expansion, WRDE_NOCMD) != 0) return {};
  std::vector<std::string> words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
  wordfree(&expansion);
  if (words.empty()) throw Undecided("the compiler command is empty");
  const bool assigns = words[0].find('=') < words[0].find('/');
  return assigns || words[0] == "exec" ? std::vector<std::string>() : words;
}

void require_startable(const std::string& name) {
  const std::optional<fs::path> program = sandbox::find_program(name);
  if (!program && !fs::is_regular_file(name))
    throw Undecided("the compiler `{}` was not found", name);
  if (!program && name.find('/') == std::string::npos) {
    throw Undecided("the compiler `{0}` is not on PATH; for the file here, say `./{0}`", name);
  }
  if (!program) throw Undecided("the compiler `{0}` is not executable: run `chmod +x {0}`", name);
  std::array<char, 256> start{};
  std::ifstream(*program).getline(start.data(), start.size());
  if (const std::string_view line = start.data(); line.starts_with("#!") && line.ends_with('\r')) {
    throw Undecided("the compiler `{}` cannot start: its `#!` line ends in CRLF; save it with LF",
                    name);
  }
}

/// As in `python3 compiler.py`, where the interpreter would start and then fail each test.
void require_script(const fs::path& word) {
  constexpr auto kScripts = std::to_array<std::string_view>(
      {".py", ".js", ".mjs", ".ts", ".sh", ".rb", ".pl", ".ml", ".lua", ".jl", ".rkt", ".hs"});
  const bool script = std::ranges::count(kScripts, word.extension().string()) > 0;
  if (script && !word.string().starts_with('-') && !fs::exists(word)) {
    throw Undecided("the compiler's script `{}` was not found", word.string());
  }
}

}  // namespace

Compiler command_compiler(const std::string& command) {
  std::vector<std::string> words = plain_words(command);
  if (words.empty()) words = {"/bin/sh", "-c", command + " \"$@\"", "sh"};
  require_startable(words[0]);
  if (words.size() > 1) require_script(words[1]);
  return [words](const Invocation& call) {
    sandbox::Command run{.words = words, .environment = call.environment, .budget = call.budget};
    run.words.insert(run.words.end(), call.arguments.begin(), call.arguments.end());
    return sandbox::run(run);
  };
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@,";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace uir
