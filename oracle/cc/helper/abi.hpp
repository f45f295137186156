#pragma once

#include <cstdint>

/// What compiled code and the runtime agree on. No C name has a dot, so none can clash with these.
namespace uir::cc::abi {

/// `void (void** buffers)`: runs any constructors, then the kernel.
inline constexpr const char* kEntry = "uir.entry";

/// CUDA's `__shared__` variables.
inline constexpr const char* kSharedSection = "uir.shared";

// An instrumented build keeps the number of a pointer's object in the pointer's top bits. That
// follows it through memory, calls and integer arithmetic, so each access is held against the very
// object that its pointer came from. Number 0 is memory that we know nothing of.
inline constexpr int kTagShift = 48;
inline constexpr uint64_t kAddressMask = (uint64_t{1} << kTagShift) - 1;
inline constexpr uint64_t kMaxObjects = 1 << 16;
inline constexpr uint64_t kMaxScalarBytes = 4096;

/// `void ()`: declares the static variables, which take the numbers from 1 up.
inline constexpr const char* kDeclareStatics = "uir.declare_statics";

// The monitor's functions. Every parameter and result is a pointer or 64 bits wide.
inline constexpr const char* kEnter = "uir.enter";          ///< (depth*, name, line) -> mark
inline constexpr const char* kLeave = "uir.leave";          ///< (depth*, mark)
inline constexpr const char* kDeclare = "uir.declare";      ///< (address, bytes, name) -> tagged
inline constexpr const char* kForget = "uir.forget";        ///< (tagged): its life starts anew
inline constexpr const char* kUnwritten = "uir.unwritten";  ///< (name, line) -> a scalar's poison
inline constexpr const char* kRead = "uir.read";            ///< (tagged, bytes, line) -> address
inline constexpr const char* kWrite = "uir.write";          ///< (tagged, bytes, line) -> address
inline constexpr const char* kCopy = "uir.copy";            ///< (tagged to, from, bytes, line)
inline constexpr const char* kTrap = "uir.trap";            ///< (kind, line)

/// `uir_parallel_for`, watched for races.
inline constexpr const char* kParallelFor = "uir.parallel_for";

/// A kind of trap beside those of `llvm.ubsantrap`.
inline constexpr uint64_t kExplicitTrap = 255;

}  // namespace uir::cc::abi
