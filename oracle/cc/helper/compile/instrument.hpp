#pragma once

#include <llvm/ADT/StringRef.h>

#include <functional>

#include "cc/protocol.hpp"

namespace llvm {
class Module;
}

namespace uir::cc {

/// Makes a module, which no optimizer has touched, report to the monitor (abi.hpp). `is_identifier`
/// tells the names in the source from those that clang made up.
void instrument(llvm::Module& module, Instrumentation instrumentation,
                const std::function<bool(llvm::StringRef)>& is_identifier);

}  // namespace uir::cc
