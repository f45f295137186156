#pragma once

#include <filesystem>

#include "sandbox/budget.hpp"

namespace uir::sandbox {

/// One job's cgroup, in which the kernel enforces the limits that we otherwise only sample. Does
/// nothing unless kCgroupVariable is set.
class Cgroup {
 public:
  Cgroup();
  Cgroup(const Cgroup&) = delete;
  Cgroup& operator=(const Cgroup&) = delete;
  ~Cgroup();

  /// For the job to call. Throws Undecided if the cgroup is not really delegated.
  void enter(const Budget& budget) const;

  bool ran_out_of_memory() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace uir::sandbox
