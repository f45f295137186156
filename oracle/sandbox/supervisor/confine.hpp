#pragma once

#include <linux/filter.h>
#include <sys/types.h>

#include <string>
#include <vector>

/// The layers that a job puts on itself. Each holds for good, and throws Undecided if it cannot.
namespace uir::sandbox {

inline constexpr uid_t kNobody = 65534;

/// If we are root, becomes `user`, or nobody where a container has no such user.
void give_up_root(uid_t user = kNobody);

/// Landlock: nothing can be written or executed, and only these folders can be read.
void restrict_files(const std::vector<std::string>& readable);

/// A seccomp filter, which a helper compiles once for all its jobs. A refused call fails with an
/// errno, so that code which merely tries something goes on.
class SyscallFilter {
 public:
  enum class Policy {
    Compute,         ///< Memory, clocks, threads and the open descriptors. A signal sent is SIGSYS.
    ComputeAndRead,  ///< Also reads files.
    Jail,            ///< All that a toolchain needs, but not the kernel's exotic corners.
  };
  explicit SyscallFilter(Policy policy);

  void install() const;

 private:
  std::vector<sock_filter> program_;
};

}  // namespace uir::sandbox
