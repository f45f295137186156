#pragma once

#include "emit/printer.hpp"

namespace uir::emit {

/// CUDA's device code. By itself it prints a kernel that is written for a grid of invocations, as
/// one `__global__` function.
class GridPrinter : public Printer {
 public:
  explicit GridPrinter(const kernel::Kernel& kernel);

  std::string print_grid() &&;

 protected:
  static constexpr std::string_view kComment =
      "Rendered by uir-oracle. Build with -fmad=false -prec-div=true.";

  void declare(const std::vector<const Binding*>& arrays) override;
  void print_special(const Op& op) override;
  /// The size of the array that each thread has, or none if the block shares one.
  virtual std::optional<uint32_t> elements_per_thread(const Binding& array) const;

  /// The shape of the block whose code is being printed.
  std::array<uint32_t, 3> block_size_;

 private:
  uint64_t threads() const { return uint64_t{block_size_[0]} * block_size_[1] * block_size_[2]; }
  std::string thread_number() const;
  void print_atomic(const Op& op);
  void print_subgroup(const Op& op);
  void print_tile_product(const Op& op);

  /// Whether some lanes of a subgroup may be elsewhere when the others reach a subgroup op.
  bool may_diverge_ = false;
};

}  // namespace uir::emit
