#include "cc/helper/run/fiber.hpp"

#include <ucontext.h>

// The plain one. Where the C library is fortified, `_longjmp` means one that cannot change stacks.
extern "C" [[noreturn]] void longjmp_to_other_stack(jmp_buf target, int value) __asm__("_longjmp");

namespace uir::cc {
namespace {

/// Twice what a GPU gives a thread.
constexpr size_t kFiberStackBytes = size_t{1} << 20;

/// Unlike swapcontext, this makes no system call.
[[gnu::noinline]] void switch_stacks(jmp_buf from, jmp_buf to) {
  if (_setjmp(from) == 0) longjmp_to_other_stack(to, 1);
}

}  // namespace

Fiber::Fiber(void (*body)()) : stack_(kFiberStackBytes, kFiberStackBytes), body_(body) {
  static Fiber* starting = nullptr;
  starting = this;
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {stack_.memory.data(), 0, stack_.memory.size()};
  makecontext(
      &context,
      [] {
        Fiber& fiber = *starting;
        fiber.yield();
        fiber.body_();
      },
      0);
  if (_setjmp(outside_) == 0) setcontext(&context);
}

void Fiber::resume() { switch_stacks(outside_, inside_); }
void Fiber::yield() { switch_stacks(inside_, outside_); }

}  // namespace uir::cc
