#include "emit/grid.hpp"

#include <algorithm>

#include "kernel/arithmetic.hpp"
#include "kernel/contract.hpp"

namespace uir::emit {
namespace {

bool is_subgroup_op(Kind kind) {
  return kind >= Kind::SubgroupBallot && kind <= Kind::SubgroupReduce;
}

/// Whether a subgroup op lies under a branch, in a loop whose bounds are not literals, or after a
/// Return.
class DivergenceSearch {
 public:
  bool finds(const Body& body, bool conditional) {
    for (const Op& op : body.ops) {
      if (op.kind == Kind::Literal) literals_.insert(op.result);
      returned_ |= op.kind == Kind::Return;
      if (is_subgroup_op(op.kind) && (conditional || returned_)) return true;
      bool uniform = true;
      bool found = false;
      for_each_operand(op, kernel::kValue, [&](Id id) { uniform &= literals_.contains(id); });
      for_each_operand(op, kernel::kChild, [&](uint32_t child) {
        // A second look sees what follows a Return on a loop's next iteration.
        const bool had_returned = returned_;
        found |= finds(body.child_bodies[child], conditional || !uniform);
        if (returned_ != had_returned && op.kind == Kind::StructuredForLoop)
          found |= finds(body.child_bodies[child], true);
      });
      if (found) return true;
    }
    return false;
  }

 private:
  std::unordered_set<Id> literals_;
  bool returned_ = false;
};

}  // namespace

GridPrinter::GridPrinter(const kernel::Kernel& kernel)
    : Printer(kernel, {"CUDA", "static __host__ __device__ ", "static __device__ "}),
      block_size_(kernel.workgroup_size),
      may_diverge_(DivergenceSearch().finds(kernel.body, false)) {}

std::string GridPrinter::print_grid() && {
  line("// Launch with blocks of {} threads.", fmt::join(block_size_, " x "));
  print_entry("__global__ void " + names_.global("kernel_" + kernel_.id), "*");
  return finish(kComment);
}

std::string GridPrinter::thread_number() const {
  if (threads() == block_size_[0]) return "threadIdx.x";
  return fmt::format("(threadIdx.x + {} * (threadIdx.y + {} * threadIdx.z))", block_size_[0],
                     block_size_[1]);
}

std::optional<uint32_t> GridPrinter::elements_per_thread(const Binding& array) const {
  return array.memory_class == kernel::MemoryClass::Scratch ? array.element_count : std::nullopt;
}

void GridPrinter::declare(const std::vector<const Binding*>& arrays) {
  bool zeroed_shared = false;
  for (const Binding* array : arrays) {
    const std::string_view type = c_type(array->element_type);
    const std::string& name = claim_name(*array);
    if (const auto elements = elements_per_thread(*array)) {
      line("{} {}[{}]{};", type, name, *elements, array->zeroed ? " = {0}" : "");
      continue;
    }
    line("__shared__ __align__(32) {} {}[{}];", type, name, *array->element_count);
    if (!array->zeroed) continue;
    names_.open_scope();
    line("for (uint32_t {0} = {1}; {0} < {2}; {0} += {3}) {4}[{0}] = 0;", names_.local("k"),
         thread_number(), *array->element_count, threads(), name);
    names_.close_scope();
    zeroed_shared = true;
  }
  if (zeroed_shared) line("__syncthreads();");
}

void GridPrinter::print_special(const Op& op) {
  if (is_subgroup_op(op.kind)) return print_subgroup(op);
  const auto axis = [&] { return "xyz"[op.operands[0]]; };
  switch (op.kind) {
    case Kind::LocalInvocationId: bind(op, fmt::format("threadIdx.{}", axis())); break;
    case Kind::WorkgroupId: bind(op, fmt::format("blockIdx.{}", axis())); break;
    case Kind::GlobalInvocationId:
      bind(op, fmt::format("blockIdx.{0} * blockDim.{0} + threadIdx.{0}", axis()));
      break;
    case Kind::SubgroupLocalId:
      bind(op, fmt::format("{} % {}", thread_number(), kernel::kSubgroupSize));
      break;
    case Kind::SubgroupSize: bind(op, fmt::to_string(kernel::kSubgroupSize)); break;
    case Kind::Atomic: print_atomic(op); break;
    case Kind::MatrixMma: print_tile_product(op); break;
    case Kind::Trap: line("__trap();"); break;
    case Kind::Barrier:
      if (op.ordering == kernel::Ordering::GridSync)
        refuse(op, "GridSync needs a cooperative launch");
      line("__syncthreads();");
      break;
    default: refuse(op, "it needs a copy engine or a host that a plain launch does not have");
  }
}

void GridPrinter::print_atomic(const Op& op) {
  constexpr std::array<std::string_view, 11> kFunctions{"Add",  "Or",  "And", "Xor", "Min", "Max",
                                                        "Exch", "CAS", "CAS", "",    "Max"};
  const std::string_view function = kFunctions[static_cast<size_t>(op.atomic_op)];
  if (function.empty()) refuse(op, "it has no FetchNand");
  if (binding(op.operands[0]).memory_class == kernel::MemoryClass::Scratch)
    refuse(op, "it has no atomics on a thread's own memory");
  std::string call = fmt::format("atomic{}(&{}", function, element(op.operands[0], op.operands[1]));
  for (size_t k = 2; k < op.operands.size(); ++k) call += ", " + take(op.operands[k]).text;
  const bool fenced = op.ordering != kernel::Ordering::Relaxed;
  if (fenced) line("__threadfence();");
  bind(op, call + ")");
  if (fenced) line("__threadfence();");
}

void GridPrinter::print_subgroup(const Op& op) {
  if (may_diverge_ || threads() % kernel::kSubgroupSize != 0) {
    refuse(op, "a warp's lanes must all take part, and here that is not certain");
  }
  const std::string value = take(op.operands[0]).text;
  const auto from_lane = [&](std::string_view lane) {
    return fmt::format("__shfl_sync(0xffffffffu, {}, {})", value, lane);
  };
  if (op.kind == Kind::SubgroupBallot) {
    bind(op, fmt::format("__ballot_sync(0xffffffffu, {})", value));
  } else if (op.kind != Kind::SubgroupReduce) {
    bind(op, from_lane(take(op.operands[1]).text));
  } else {
    const std::string total = bind(op, from_lane("0"), false);
    names_.open_scope();
    const std::string lane = names_.local("lane");
    const Expression next = speller_.binary(bin_op_of(op.reduce_op), type_of(op.result), {total},
                                            {from_lane(lane)}, false);
    line("for (int {0} = 1; {0} < {1}; {0}++) {2} = {3};", lane, kernel::kSubgroupSize, total,
         next.text);
    names_.close_scope();
  }
}

void GridPrinter::print_tile_product(const Op& op) {
  if (op.mma.shape != kernel::MmaShape::M16N16K16)
    refuse(op, "hardware rounds M16N8K16 in a way of its own");
  const std::vector<uint32_t>& x = op.operands;
  block("", [&] {
    const std::string a = names_.local("a_tile");
    const std::string b = names_.local("b_tile");
    const std::string c = names_.local("c_tile");
    line("wmma::fragment<wmma::matrix_a, 16, 16, 16, signed char, wmma::row_major> {};", a);
    line("wmma::fragment<wmma::matrix_b, 16, 16, 16, signed char, wmma::row_major> {};", b);
    line("wmma::fragment<wmma::accumulator, 16, 16, 16, int> {};", c);
    line("wmma::load_matrix_sync({}, &{}, {});", a, element(x[3], x[4]), x[5]);
    line("wmma::load_matrix_sync({}, &{}, {});", b, element(x[6], x[7]), x[8]);
    line("wmma::load_matrix_sync({}, &{}, {}, wmma::mem_row_major);", c, element(x[0], x[1]), x[2]);
    line("wmma::mma_sync({0}, {1}, {2}, {0});", c, a, b);
    line("wmma::store_matrix_sync(&{}, {}, {}, wmma::mem_row_major);", element(x[0], x[1]), c,
         x[2]);
    line("__syncwarp();");
  });
}

}  // namespace uir::emit
