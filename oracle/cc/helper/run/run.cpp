#include "cc/helper/run/run.hpp"

#include <ucontext.h>

#include <chrono>
#include <csignal>
#include <cstring>

#include "cc/helper/run/device_memory.hpp"
#include "cc/helper/run/emulator.hpp"
#include "cc/helper/run/image.hpp"
#include "cc/helper/run/memory.hpp"
#include "cc/helper/run/monitor.hpp"
#include "cc/helper/run/parallel_for.hpp"

namespace uir::cc {
namespace {

/// The usual size, on which the course's grader runs a kernel.
constexpr size_t kStackBytes = size_t{8} << 20;
/// Nothing is optimized out of an instrumented build's frames.
constexpr size_t kMonitoredStackBytes = size_t{256} << 20;
/// No 32-bit index or array length jumps over this.
constexpr size_t kGapBytes = size_t{1} << 34;

/// The one call that this process is for.
class Call {
 public:
  Call(const RunRequest& request, const sandbox::Mailbox& mailbox)
      : mailbox(mailbox),
        request_(request),
        image_(request.object),
        stack_(is_monitored() ? kMonitoredStackBytes : kStackBytes, kGapBytes) {
    if (request.engine == Engine::Emulator) {
      start_emulator(request, image_.shared);
      buffers_ = start_device_memory(request);
    } else {
      place_buffers();
    }
    for (const std::span<std::byte> buffer : buffers_) arguments_.push_back(buffer.data());
    if (is_monitored()) arguments_ = start_monitor(request, image_, buffers_, stack_.memory);
    if (request.engine == Engine::Timed) start_worker_threads();
  }

  /// On a stack that nothing has used, so that a run does not depend on what we did before it.
  [[noreturn]] void start() {
    current = this;
    const std::span<std::byte> signal_memory = reserve(4 * kPageBytes);
    const stack_t signal_stack{signal_memory.data(), 0, signal_memory.size()};
    sigaltstack(&signal_stack, nullptr);
    struct sigaction action {};
    action.sa_sigaction = [](int, siginfo_t* signal, void*) {
      current->explain_fault(signal->si_addr);
    };
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    sigaction(SIGSEGV, &action, nullptr);

    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stack_.memory.data(), 0, stack_.memory.size()};
    makecontext(
        &context, [] { current->call_and_reply(); }, 0);
    sandbox::Mailbox::close_descriptors();
    setcontext(&context);
    std::abort();
  }

  static inline Call* current = nullptr;
  const sandbox::Mailbox& mailbox;

 private:
  bool is_monitored() const {
    return request_.engine == Engine::Monitored || request_.engine == Engine::Diagnosing;
  }

  /// Among zeros, where an access that strays a little is as harmless as in the course.
  void place_buffers() {
    constexpr size_t kMargin = size_t{1} << 20, kBetween = 1024, kAlignment = 64;
    size_t total = 2 * kMargin;
    for (const std::string_view contents : request_.buffers)
      total += round_up(contents.size(), kAlignment) + kBetween;
    std::byte* next = Island(total, kGapBytes).memory.data() + kMargin;
    for (const std::string_view contents : request_.buffers) {
      std::memcpy(next, contents.data(), contents.size());
      buffers_.emplace_back(next, contents.size());
      next += round_up(contents.size(), kAlignment) + kBetween;
    }
  }

  void call_and_reply() {
    const auto start = std::chrono::steady_clock::now();
    image_.entry(arguments_.data());
    RunReply& reply = pending_reply();
    reply.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    reply.returned = true;
    if (request_.engine == Engine::Emulator) open_device_memory(0);
    for (const std::span<std::byte> buffer : buffers_)
      reply.buffers.emplace_back(reinterpret_cast<const char*>(buffer.data()), buffer.size());
    stop_run();
  }

  /// If this returns, the access is tried again and the signal ends the process.
  void explain_fault(const void* address) const {
    if (holds(stack_.gap_below, address)) {
      stop_run(fault(
          Check::Execute, "stack-overflow", 0,
          fmt::format("the kernel overflowed its stack of {} MiB; a large array should be `static`",
                      stack_.memory.size() >> 20)));
    }
    if (is_monitored())
      stop_run(fault(Check::Execute, "wild-pointer", last_monitored_line(),
                     "an access through a wild pointer, or a write to a constant"));
    if (request_.engine == Engine::Emulator) explain_device_fault(address);
  }

  const RunRequest& request_;
  Image image_;
  Island stack_;
  std::vector<std::span<std::byte>> buffers_;
  std::vector<void*> arguments_;
};

}  // namespace

void run_and_reply(const RunRequest& request, const sandbox::Mailbox& mailbox) {
  Call(request, mailbox).start();
}

RunReply& pending_reply() {
  static RunReply reply;
  return reply;
}

void stop_run() {
  report_accesses(pending_reply());
  Call::current->mailbox.reply(sandbox::encode(pending_reply()));
}

void stop_run(Finding finding) {
  pending_reply().findings.push_back(std::move(finding));
  stop_run();
}

}  // namespace uir::cc
