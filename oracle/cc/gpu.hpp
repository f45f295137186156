#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cc/build.hpp"
#include "sandbox/process.hpp"
#include "sandbox/temp_folder.hpp"

namespace uir::cc {

/// CUDA built by nvcc into a program of its own. Both steps are jailed if the options require it.
class GpuProgram {
 public:
  /// Throws Undecided if there is no nvcc.
  GpuProgram(std::string_view source, const Options& options);

  /// The `compile` finding, if it did not build.
  const std::optional<Finding>& failure() const { return failure_; }

  /// Throws Undecided if no GPU answers.
  Run run(std::span<const Buffer> buffers) const;

 private:
  sandbox::Command command(std::vector<std::string> words, double seconds) const;

  Options options_;
  std::filesystem::path nvcc_;
  sandbox::TempFolder folder_;
  std::optional<Finding> failure_;
};

/// Why CUDA cannot run on a GPU here, found by running some.
const std::optional<std::string>& gpu_obstacle();

}  // namespace uir::cc
