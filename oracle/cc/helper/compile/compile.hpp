#pragma once

#include "cc/helper/compile/toolchain.hpp"
#include "cc/protocol.hpp"

namespace uir::cc {

/// One parse feeds the rules on the source, the course's build and the instrumented build.
CompileReply compile(const CompileRequest& request, Setup setup, const Toolchain& toolchain);

/// Compiles and links a kernel of our own, so that jobs forked later find clang's tables built and
/// its symbols bound.
void warm_up(const Toolchain& toolchain);

}  // namespace uir::cc
