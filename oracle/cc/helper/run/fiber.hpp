#pragma once

#include <csetjmp>

#include "cc/helper/run/memory.hpp"

namespace uir::cc {

/// A function with a stack of its own, which takes turns with the code that resumes it.
class Fiber {
 public:
  /// `body` never returns.
  explicit Fiber(void (*body)());

  /// Runs it until it yields.
  void resume();
  void yield();

 private:
  Island stack_;
  void (*body_)();
  jmp_buf inside_;
  jmp_buf outside_;
};

}  // namespace uir::cc
