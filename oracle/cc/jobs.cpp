#include "cc/jobs.hpp"

#include <algorithm>
#include <bit>
#include <csignal>
#include <thread>

#include "base/text.hpp"
#include "cc/leading_headers.hpp"
#include "sandbox/bubblewrap.hpp"
#include "sandbox/helper.hpp"
#include "sandbox/layers.hpp"

namespace uir::cc {
namespace {

using sandbox::Ending;

constexpr size_t kMaxCompileReply = size_t{1} << 29;
constexpr size_t kMaxRunReplyOverhead = size_t{1} << 20;
constexpr uint64_t kCompilerMemory = uint64_t{1} << 30;
constexpr size_t kOutputShown = 1000;

sandbox::HelperPool& helpers(const Options& options) {
  if (!options.require_sandbox || sandbox::landlock_version() > 0) {
    static sandbox::HelperPool bare({sandbox::helper_path("uir-cc")});
    return bare;
  }
  static sandbox::HelperPool wrapped([] {
    if (const auto obstacle = sandbox::jail_obstacle()) {
      throw Undecided(
          "submitted C must be confined, but this host has no Landlock, and {}; see `uir-oracle "
          "doctor`",
          *obstacle);
    }
    auto words = sandbox::wrap_helper(sandbox::helper_path("uir-cc"), UIR_LLVM_PREFIX);
    words.emplace_back(kWrappedOption);
    return words;
  }());
  return wrapped;
}

Setup setup_for(std::string_view source, const Options& options) {
  if (options.language == Language::Cuda) return {Flags::Cuda};
  return {options.timed ? Flags::Speed : Flags::Course, leading_headers(source)};
}

/// The helper quotes the code under test.
void make_printable(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    for (std::string* text : {&finding.code, &finding.message, &finding.detail})
      *text = printable(*text);
  }
}

}  // namespace

void start_early(const Options& options) { helpers(options).start_early(); }

std::string_view compiler_version() { return "clang " UIR_LLVM_VERSION; }

Finding ending_fault(Check check, std::string_view subject, const sandbox::Outcome& outcome) {
  Finding finding = fault(check, std::string(code_of(outcome.ending)), 0,
                          fmt::format("{} {}", subject, outcome.describe()));
  finding.detail = printable(
      outcome.err.substr(outcome.err.size() - std::min(outcome.err.size(), kOutputShown)));
  return finding;
}

CompileReply compile_job(const CompileRequest& request, const Options& options) {
  // Instrumenting takes time of its own, and a short limit for running is not meant for clang.
  const sandbox::Budget budget{
      .cpu_seconds = std::max(options.seconds, 5.0) *
                     (request.instrumentation == Instrumentation::None ? 1 : 1.5),
      .memory_bytes = kCompilerMemory};
  const Job job{false, options.require_sandbox, setup_for(request.source, options)};
  const auto [outcome, bytes] = helpers(options).call({budget, std::bit_cast<int>(job)},
                                                      sandbox::encode(request), kMaxCompileReply);
  if (!outcome.exited_with(0) || bytes.empty()) {
    if (outcome.out.ends_with(kBuiltMark))
      throw Undecided("on the strict checks, uir-cc {}", outcome.describe());
    return {.findings = {ending_fault(Check::Compile, "the C compiler", outcome)}};
  }
  auto reply = sandbox::decode<CompileReply>(bytes);
  make_printable(reply.findings);
  return reply;
}

bool Attempt::hit_limit() const {
  return outcome.ending != Ending::Exited && outcome.ending != Ending::Signalled;
}

Finding Attempt::failure() const {
  Finding finding = ending_fault(Check::Execute, "the kernel", outcome);
  for (Finding reported : reply.findings) {
    if (reported.check != Check::Execute) continue;
    reported.detail = finding.detail;
    return reported;
  }
  if (outcome.ending == Ending::Exited) finding.message += " instead of returning";
  if (outcome.ending == Ending::Signalled && outcome.code == SIGSYS)
    finding.message = "the kernel aborted, or sent a signal";
  return finding;
}

Attempt run_job(RunRequest request, std::span<const Buffer> buffers, double seconds,
                const Options& options) {
  size_t total = 0;
  for (const Buffer& buffer : buffers) {
    request.buffers.emplace_back(reinterpret_cast<const char*>(buffer.bytes.data()),
                                 buffer.bytes.size());
    request.slots.push_back(buffer.slot);
    total += buffer.bytes.size() + sizeof(uint64_t);
  }
  sandbox::Budget budget{.cpu_seconds = seconds, .sleep_seconds = seconds};
  budget.memory_bytes += 4 * (total >> 20 << 20);  // For the copies that we make.
  if (request.engine == Engine::Timed) {
    budget.cpu_seconds *= std::thread::hardware_concurrency();
    budget.threads += std::thread::hardware_concurrency();
  }
  const Job job{true, options.require_sandbox};
  auto [outcome, bytes] = helpers(options).call(
      {budget, std::bit_cast<int>(job)}, sandbox::encode(request), total + kMaxRunReplyOverhead);
  Attempt attempt{.outcome = std::move(outcome)};
  if (!attempt.outcome.exited_with(0) || bytes.empty()) return attempt;
  try {
    attempt.reply = sandbox::decode<RunReply>(bytes);
    make_printable(attempt.reply.findings);
    if (!attempt.reply.returned ||
        std::equal(buffers.begin(), buffers.end(), attempt.reply.buffers.begin(),
                   attempt.reply.buffers.end(), [](const Buffer& a, const std::string& b) {
                     return a.bytes.size() == b.size();
                   })) {
      return attempt;
    }
  } catch (const Undecided&) {
    // Only the kernel can have garbled the reply, and it must not earn itself an `error`.
  }
  attempt.reply = {.findings = {fault(Check::Execute, "wild-write", 0,
                                      "the kernel overwrote the grader's memory")}};
  return attempt;
}

std::vector<Buffer> buffers_of(const RunReply& reply, std::span<const Buffer> like) {
  std::vector<Buffer> buffers;
  for (size_t i = 0; i < like.size(); ++i) {
    const auto bytes = std::as_bytes(std::span(reply.buffers[i]));
    buffers.push_back({like[i].slot, like[i].dtype, {bytes.begin(), bytes.end()}});
  }
  return buffers;
}

std::optional<std::string> first_difference(const RunReply& a, const RunReply& b,
                                            std::span<const Buffer> like) {
  if (a.buffers == b.buffers) return std::nullopt;
  const std::vector<Buffer> left = buffers_of(a, like), right = buffers_of(b, like);
  for (size_t i = 0; i < like.size(); ++i) {
    for (size_t at = 0; at < like[i].size(); ++at) {
      if (!same_bits(like[i].dtype, left[i].get(at), right[i].get(at)))
        return fmt::format("buffer {}[{}]", like[i].slot, at);
    }
  }
  return std::nullopt;
}

}  // namespace uir::cc
