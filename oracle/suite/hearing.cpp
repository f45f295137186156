#include "suite/hearing.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/sha256.hpp"
#include "report/excerpts.hpp"
#include "sandbox/temp_folder.hpp"
#include "suite/blank.hpp"
#include "suite/saving.hpp"

namespace uir {
namespace {

namespace fs = std::filesystem;
using sandbox::Ending;

constexpr size_t kTailLines = 12;
constexpr size_t kTailBytes = 1500;

/// How a shell, or a wrapper written for one, says that it could not start a command.
bool shell_could_not_start(const sandbox::Outcome& outcome) {
  const auto says = [&](const char* words) { return outcome.err.find(words) != std::string::npos; };
  return (outcome.exited_with(127) && (says("not found") || says("No such file"))) ||
         (outcome.exited_with(126) && says("Permission denied"));
}

/// We never read the files again, but a compiler that swaps them has no honest purpose.
bool swapped_files(const fs::path& file, const Test& test) {
  const auto swapped = [](const fs::path& path) {
    std::error_code gone;
    const fs::file_status status = fs::symlink_status(path, gone);
    return fs::exists(status) && !fs::is_regular_file(status);
  };
  for (const auto& [url, bytes] : test.files) {
    if (swapped(file.parent_path() / url)) return true;
  }
  return swapped(file);
}

std::optional<Fault> misconduct_in(const sandbox::Outcome& outcome, const fs::path& file,
                                   const Test& test) {
  if (outcome.ending != Ending::Exited) {
    const bool crashed = outcome.ending == Ending::Signalled;
    return Fault{std::string(crashed ? "crash" : code_of(outcome.ending)),
                 "the compiler " + outcome.describe()};
  }
  if (shell_could_not_start(outcome)) {
    return Fault{std::string(kNotStarted),
                 "the compiler could not be started: " + tail_of(outcome.err, 1, kTailBytes)};
  }
  if (swapped_files(file, test)) {
    return Fault{"swapped-files",
                 "the compiler replaced a file of the test with a link, a FIFO or a folder"};
  }
  return std::nullopt;
}

void keep_call(const fs::path& folder, const Test& test, std::string_view subcommand,
               const sandbox::Outcome& outcome) {
  fs::create_directories(folder);
  write_case(folder, test);
  const std::string stem(subcommand.empty() ? "compile" : subcommand);
  const bool cuda = subcommand == name_of(TestKind::Cuda);
  const char* extension = cuda ? ".cu" : subcommand == name_of(TestKind::Render) ? ".c" : ".out";
  write_file(folder / (stem + extension), outcome.out);
  write_file(folder / (stem + ".err"), outcome.err);
}

std::string_view invalid_line(const Answer& answer) {
  for (std::string_view rest = answer.outcome.err; !rest.empty();) {
    if (const std::string_view line = take_line(rest); line.starts_with("invalid:")) return line;
  }
  return {};
}

}  // namespace

Hearing::Hearing(const Test& test, const Compiler& compiler, const JudgeOptions& options,
                 TestResult& result)
    : original_(test),
      header_(test.header()),
      copy_(test),
      compiler_(compiler),
      options_(options),
      result_(result) {
  copy_.text = blank_comments(std::move(copy_.text), test.dialect, header_.keep_comments);
}

Answer Hearing::ask(std::string_view subcommand) {
  const sandbox::TempFolder folder;
  Invocation call{.file = write_case(folder.path(), copy_)};
  if (!subcommand.empty()) call.arguments.emplace_back(subcommand);
  call.arguments.push_back(call.file);
  call.environment = {"UIR_WEEK=" + (copy_.week ? std::to_string(*copy_.week) : "")};
  call.budget.cpu_seconds = options_.policy.seconds.value_or(header_.seconds);

  Answer answer{compiler_(call), call.file};
  answer.misconduct = misconduct_in(answer.outcome, call.file, copy_);
  result_.stderr_tail = tail_of(answer.outcome.err, kTailLines, kTailBytes);
  if (!options_.keep.empty()) {
    keep_call(options_.keep / original_.name, original_, subcommand, answer.outcome);
  }
  return answer;
}

void Hearing::note_gist(std::string_view gist) { result_.answer = sha256(gist).substr(0, 16); }

std::string Hearing::show(const std::vector<Diagnostic>& diagnostics) const {
  return diagnostics.empty() ? "" : format_diagnostic(diagnostics[0], copy_.name + ".uir", false);
}

std::optional<Fault> Hearing::demand_refusal(const Answer& answer,
                                             const std::vector<Diagnostic>& reasons) const {
  if (refused(answer)) return std::nullopt;
  Fault fault = unexpected_exit(answer);
  if (answer.outcome.exited_with(0)) {
    fault = {
        "accepts-invalid/" + reasons.front().code,
        "the compiler accepted an invalid program; it must exit with 2 and print `invalid: ...`"};
  }
  fault.detail = show(reasons);
  return fault;
}

bool refused(const Answer& answer) {
  return answer.outcome.exited_with(2) && !invalid_line(answer).empty();
}

Fault unexpected_exit(const Answer& answer) {
  if (refused(answer)) return {"rejects-valid", "the compiler refused a valid program"};
  if (answer.outcome.exited_with(2)) {
    return {"crash/no-invalid-line",
            "the compiler exited with 2, but no line of its standard error starts with `invalid:`"};
  }
  return {"crash", "the compiler " + answer.outcome.describe()};
}

}  // namespace uir
