#pragma once

#include <optional>

#include "cc/protocol.hpp"

namespace llvm {
class GlobalVariable;
class Module;
}  // namespace llvm

/// What a system linker and the course's main() would do with the file.
namespace uir::cc {

/// Fits the module to our loader, or gives the `compile` finding for what would not link.
std::optional<Finding> link_with_grader(llvm::Module& module, Flags flags);

/// Defines abi::kEntry. The optimizer cannot see through it, as it cannot into another file.
void add_entry(llvm::Module& module, Flags flags, size_t buffer_count);

/// Makes a thread-local variable an ordinary one.
void share_between_threads(llvm::GlobalVariable& variable);

}  // namespace uir::cc
