#include "faulty/mistakes.hpp"

namespace uir::faulty {
namespace {

void leave_memory_dirty(kernel::Binding& array) { array.zeroed = !array.is_internal(); }

void replicate_inputs(kernel::Binding& array) {
  if (array.visibility == kernel::Visibility::ReadOnly) array.slices.clear();
}

/// Keeps the barriers that follow a phase, but for the last of each loop's body.
void drop_closing_barrier(kernel::Op& op, kernel::Body& body) {
  if (op.kind != kernel::Kind::StructuredForLoop) return;
  std::vector<kernel::Op>& ops = body.child_bodies[op.operands[2]].ops;
  if (!ops.empty() && ops.back().kind == kernel::Kind::Barrier) ops.pop_back();
}

}  // namespace

std::vector<Bug> cuda_bugs() {
  return {
      {"cuda-ignores-the-block", "week08/cuda/vector_add", prints("= blockIdx.x;", "= 0;")},
      {"cuda-signed-overflow", "week08/cuda/scalar_rules_hold",
       defines("wrapping_div_i32", "return a / b;")},
      {"cuda-library-sqrt", "week08/cuda/math_in_a_kernel",
       defines("sqrt_f32", "return sqrtf(x);")},
      {"cuda-no-barriers", "week08/cuda/reverse_through_shared", omits("__syncthreads();")},
      {"cuda-no-closing-barrier", "week08/cuda/tiles_in_a_loop", each_op(drop_closing_barrier)},
      {"cuda-shared-is-local", "week08/cuda/three_phases", prints("__shared__ __align__(32) ", "")},
      {"cuda-shared-not-zeroed", "week08/cuda/shared_is_zeroed", each_array(leave_memory_dirty)},
      {"cuda-takes-any-program", "week08/cuda/load_on_the_host", overlooks(Rule::KernelForm)},
      {"cuda-warp-is-thread", "week09/cuda/warps_side_by_side",
       prints("threadIdx.x / 32", "threadIdx.x % 2")},
      {"cuda-mma-never-stored", "week09/cuda/one_warp", omits("wmma::store_matrix_sync")},
      {"cuda-swaps-factors", "week09/cuda/one_warp", means({"mma"}, "@ = mma $0 $2 $1 $a")},
      {"official-cuda-no-copy-back", "week10/official-cuda/sharded_map", omits("UIR_COPY(0,")},
      {"official-cuda-stays-on-one-device", "week10/official-cuda/sharded_map",
       omits("UIR_DEVICE(")},
      {"official-cuda-replicates-inputs", "week10/official-cuda/inputs_are_sliced",
       each_array(replicate_inputs)},
  };
}

}  // namespace uir::faulty
