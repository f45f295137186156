#include <algorithm>
#include <cstdlib>

#include "faulty/mistakes.hpp"

namespace uir::faulty {
namespace {

using kernel::Kind;

void skip_zeroing(kernel::Binding& array) { array.zeroed = !array.is_internal(); }

void share_private_memory(kernel::Binding& array) { array.private_to.clear(); }

void shorten_scratch(kernel::Binding& array) {
  if (array.is_internal() && array.element_count > 1U) --*array.element_count;
}

void sort_parameters_by_name(kernel::Kernel& kernel) {
  std::ranges::sort(kernel.bindings, {}, &kernel::Binding::name);
}

void assume_no_overflow(kernel::Op& op, kernel::Body& /*body*/) {
  op.in_range |= op.kind == Kind::BinOpKind &&
                 (op.bin_op == kernel::BinOp::Add || op.bin_op == kernel::BinOp::Mul);
}

void swap_sides(kernel::Op& op, kernel::Body& /*body*/) {
  if (op.kind == Kind::Select) std::swap(op.operands[1], op.operands[2]);
}

/// The label gives the load a statement of its own, ahead of its mask.
void read_unclamped(kernel::Op& op, kernel::Body& /*body*/) {
  if (op.kind == Kind::LoadGlobal) op.label = "element";
  if (op.kind == Kind::BinOpKind && op.bin_op == kernel::BinOp::Min) {
    op.kind = Kind::Copy;
    op.operands.pop_back();
  }
}

void keep_six_digits(kernel::Op& op, kernel::Body& body) {
  if (op.kind != Kind::Literal) return;
  kernel::Literal& literal = body.literals[op.operands[0]];
  if (literal.type != kernel::Type::F32) return;
  literal.bits = to_bits(std::strtof(fmt::format("{:g}", as_f32(literal.bits)).c_str(), nullptr));
}

}  // namespace

std::vector<Bug> render_bugs() {
  return {
      // C that is undefined, or means something else.
      {"c-signed-add", "week02/render/add_overflows", defines("add_i32", "return a + b;")},
      {"c-signed-mul", "week02/render/mul_overflows", defines("mul_i32", "return a * b;")},
      {"c-signed-shift", "week02/render/shift_of_a_negative", defines("shl_i32", "return a << b;")},
      {"c-plain-div", "week02/render/divide_min_by_minus_one",
       defines("wrapping_div_i32", "return a / b;")},
      {"c-plain-mod", "week02/render/remainder_of_min_by_minus_one",
       defines("wrapping_mod_i32", "return a % b;")},
      {"c-unsigned-max", "week02/render/signed_comparison",
       defines("max_i32", "return (uint32_t)a > (uint32_t)b ? a : b;")},
      {"c-fmaxf", "week02/render/max_with_nan", defines("maximum_f32", "return fmaxf(a, b);")},
      {"c-max-ignores-zeros", "week02/render/max_of_zeros",
       defines("maximum_f32", "return a > b || a != a ? a : b;")},
      {"c-double-temporaries", "week02/render/product_is_rounded",
       prints("const float ", "const double ")},
      {"c-six-digit-literals", "week02/render/float_literals_keep_their_digits",
       each_op(keep_six_digits)},
      {"c-bare-inf", "week02/render/special_float_literals", prints("__builtin_inff()", "inf")},
      {"c-bools-are-ints", "week02/render/every_dtype", prints("bool *", "int *")},
      {"c-truth-is-positive", "week02/render/casts_to_bool", prints(" != 0;", " > 0;")},
      {"c-swaps-sides", "week02/render/where_keeps_bits", each_op(swap_sides)},
      {"c-parameters-by-name",
       "week02/render/parameters_in_slot_order",
       {.kernel = sort_parameters_by_name}},
      {"c-scratch-not-zeroed", "week02/render/alloc_is_zeroed", each_array(skip_zeroing)},
      {"c-scratch-too-short", "week05/render/large_transpose", each_array(shorten_scratch)},
      {"c-renders-invalid-programs", "week02/render/invalid_unused_store",
       overlooks(Rule::StoreUnordered)},

      // Loops and tensors.
      {"c-counters-cannot-overflow", "week03/render/counter_overflows",
       each_op(assume_no_overflow)},
      {"c-loops-start-at-one", "week03/render/map", prints(" = 0; ", " = 1; ")},
      {"c-unsigned-counters", "week03/render/negative_bound",
       prints("for (int32_t", "for (uint32_t")},
      {"c-runs-loops-at-least-once", "week03/render/zero_iterations",
       means({"range"}, "@_n = max $0 1; @ = range @_n $a")},
      {"c-hoists-accumulators", "week03/render/dot_product",
       means({"load"}, "@ = load $0; @_pin = stack @")},
      {"c-drops-asserts-first", "week03/render/pinned_accumulator", means({"assert"}, "")},
      {"c-everything-on-the-stack", "week03/render/large_scratch", prints("  static ", "  ")},
      {"c-sum-starts-at-zero", "week04/render/sum_keeps_negative_zero",
       prints("= -0.0f;", "= 0.0f;")},
      {"c-maximum-starts-at-zero", "week04/render/maximum_of_negatives",
       prints("= INT32_MIN;", "= 0;")},
      {"c-accumulates-in-double", "week04/render/sum_in_order", prints("  float ", "  double ")},
      {"c-pad-mask-is-a-union", "week05/render/pad_two_axes", prints(" && ", " || ")},
      {"c-pad-reads-then-masks", "week05/render/pad_both_ends", each_op(read_unclamped)},
      {"c-skips-square-transposes", "week05/render/transpose_in_place",
       means({.op = "permute", .contains = "order=[1 0]"}, "@ = reshape $0 shape=$s")},

      // Math, threads and tiles.
      {"c-library-sqrt", "week06/render/sqrt_is_not_sqrtf",
       defines("sqrt_f32", "return sqrtf(x);")},
      {"c-library-exp2", "week06/render/exp2_without_loops",
       defines("exp2_f32", "return exp2f(x);")},
      {"c-library-sin", "week06/render/sin_over_its_range", defines("sin_f32", "return sinf(x);")},
      {"c-bitcast-keeps-payload", "week06/render/bitcast_both_ways",
       defines("to_bits_f32", "union { float f; int32_t i; } pun = {a}; return pun.i;")},
      {"c-climbs-the-gradient", "week06/render/learns_a_line",
       means({"gradient"}, "@_g = gradient $0 $1; @ = neg @_g")},
      {"c-threads-share-scratch", "week07/render/thread_private_scratch",
       each_array(share_private_memory)},
      {"c-blocks-share-memory", "week08/render/shared_memory_is_private",
       each_array(share_private_memory)},
      {"c-unsigned-bytes", "week09/render/i8_temporary", prints("int8_t", "uint8_t")},
      {"c-mma-transposes-b", "week09/render/mma_as_loops",
       prints("b[k * ldb + j]", "b[j * ldb + k]")},

      // The official dialect.
      {"official-c-div-truncates", "week02/official/render_floored_division",
       defines("floor_div_i32",
               "return b == 0 ? -1 : b == -1 ? (int32_t)(0u - (uint32_t)a) : a / b;")},
      {"official-c-mod-truncates", "week03/official/render_wrap_around",
       defines("floor_mod_i32", "return b == 0 ? a : b == -1 ? 0 : a % b;")},
      {"official-c-unmasked-shift", "week02/official/render_wide_shifts",
       defines("shl_i32", "return (int32_t)((uint32_t)a << b);")},
      {"official-c-plain-cast", "week02/official/render_saturating_cast",
       defines("to_i32_from_f32", "return (int32_t)a;")},
  };
}

}  // namespace uir::faulty
