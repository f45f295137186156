#include <algorithm>

#include "faulty/mistakes.hpp"

namespace uir::faulty {
namespace {

void reverse_list(std::vector<Term>& list) { std::ranges::reverse(list); }

void swap_pairs(std::vector<Term>& list) {
  for (size_t k = 0; k + 1 < list.size(); k += 2) std::swap(list[k], list[k + 1]);
}

void drop_last_line(std::string& text) { text.erase(text.rfind('\n') + 1); }

void crash_when_invalid(Answer& answer) {
  if (answer.exit == 2) answer.err = "Fatal error: exception Not_found\n";
}

void forget_percent_sign(Answer& answer) { replace_all(answer.err, "failed: %", "failed: "); }

void report_on_standard_output(Answer& answer) { std::swap(answer.out, answer.err); }

}  // namespace

std::vector<Bug> run_bugs() {
  using enum DType;
  using enum Rule;
  return {
      // Reading, and the contract.
      {"keeps-carriage-returns", "week01/text/crlf_line_ends", reads("\r", "?")},
      {"keeps-byte-order-mark", "week01/text/byte_order_mark", reads("\xEF\xBB\xBF", "?")},
      {"splits-at-spaces-only", "week01/text/tabs_are_blanks", reads("\t", "?")},
      {"drops-unfinished-line", "week01/text/no_final_newline", {.source = drop_last_line}},
      {"loses-sign-of-zero-literal", "week01/floats/zeros_are_two_constants", reads("-0.0", "0.0")},
      {"accepts-plus-sign", "week01/literals/plus_sign", reads(" +", " ")},
      {"wraps-large-literals", "week01/literals/i32_above_range", overlooks(LiteralRange)},
      {"redefines-names", "week01/text/name_defined_twice", overlooks(DuplicateName)},
      {"ignores-unknown-attributes", "week01/attributes/key_of_another_op",
       overlooks(UnknownAttribute)},
      {"crashes-when-invalid", "week01/text/name_never_defined", {.answer = crash_when_invalid}},
      {"names-assert-without-percent",
       "week01/asserts/one_ulp_apart",
       {.answer = forget_percent_sign}},
      {"reports-on-standard-output",
       "week01/asserts/last_assert_is_run",
       {.answer = report_on_standard_output}},

      // Scalars.
      {"div-floors", "week01/integers/div_truncates",
       means({.op = "div", .scalar = true},
             "@_q = div $0 $1; @_r = mod $0 $1; @_x = xor $0 $1; @_n = cmplt @_x 0; "
             "@_f = cast @_r dtype=bool; @_d = where @_n @_f false; @_i = cast @_d dtype=i32; @ = "
             "sub @_q @_i")},
      {"mod-floors", "week01/integers/mod_takes_dividends_sign",
       means({.op = "mod", .scalar = true}, "@_r = mod $0 $1; @_s = add @_r $1; @ = mod @_s $1")},
      {"div-in-floats", "week01/integers/div_is_exact_when_large",
       means({"div"},
             "@_a = cast $0 dtype=f32; @_b = cast $1 dtype=f32; @_q = fdiv @_a @_b; @ = cast @_q "
             "dtype=i32")},
      {"compares-ints-as-floats", "week01/integers/cmplt_of_large_neighbours",
       means({"cmplt", I32},
             "@_a = cast $0 dtype=f32; @_b = cast $1 dtype=f32; @ = cmplt @_a @_b")},
      {"compares-by-difference", "week01/integers/cmplt_of_extremes",
       means({.op = "cmplt", .from = I32, .scalar = true}, "@_d = sub $0 $1; @ = cmplt @_d 0")},
      {"cmplt-allows-equal", "week01/integers/cmplt_is_strict",
       means({.op = "cmplt", .scalar = true}, "@_g = cmplt $1 $0; @ = xor @_g true")},
      {"bool-xor-is-or", "week01/integers/xor_of_bools",
       means({"xor", Bool}, "@ = where $0 $0 $1")},
      {"where-swaps-sides", "week01/integers/where_picks_first_if_true",
       means({"where"}, "@ = where $0 $2 $1")},
      {"max-drops-first-nan", "week01/floats/max_with_nan_first",
       means({"max", F32}, "@_g = cmplt $1 $0; @ = where @_g $0 $1")},
      {"max-drops-second-nan", "week01/floats/max_with_nan_second",
       means({"max", F32}, "@_l = cmplt $0 $1; @ = where @_l $1 $0")},
      {"cast-floors", "week01/casts/float_to_int_truncates",
       means({"cast", F32, I32}, "@_f = floor $0; @ = cast @_f $a")},
      {"bool-cast-wants-positive", "week01/casts/negative_int_to_bool",
       means({.op = "cast", .from = I32, .to = Bool, .scalar = true}, "@ = cmplt 0 $0")},
      {"bool-cast-tests-bits", "week01/casts/negative_zero_to_bool",
       means({"cast", F32, Bool}, "@_b = bitcast $0 dtype=i32; @ = cast @_b $a")},
      {"assert-compares-bits", "week01/asserts/zeros_are_equal",
       means({"assert", F32},
             "@_a = bitcast $0 dtype=i32; @_b = bitcast $1 dtype=i32; @ = assert @_a @_b")},
      {"converts-implicitly", "week01/types/add_mixes_int_and_float", overlooks(DTypeMismatch)},
      {"shifts-by-any-count", "week01/integers/shl_by_32", overlooks(ShiftCount)},
      {"casts-any-float", "week01/casts/float_to_int_too_high", overlooks(CastRange)},
      {"indexes-anywhere", "week01/stacks/index_is_negative", overlooks(IndexRange)},
      {"lets-a-slot-have-two-types", "week01/calls/slot_with_two_types", overlooks(ParamConflict)},

      // Memory and loops.
      {"reads-data-backward", "week02/buffers/data_in_order", misreads("data", reverse_list)},
      {"nested-view-forgets-offset", "week02/views/nested_offsets_add",
       means({.op = "shrink", .scalar = true, .inner = "shrink"}, "@ = shrink $i $1 $a")},
      {"trusts-offsets", "week02/intervals/loaded_offset", overlooks(ShrinkUnprovable)},
      {"allows-two-stores", "week02/versions/two_stores_through_views", overlooks(StoreConflict)},
      {"drops-unordered-stores", "week02/versions/store_without_after", overlooks(StoreUnordered)},
      {"lets-bodies-load", "week02/versions/load_in_a_body", overlooks(CallMemory)},
      {"loop-stops-early", "week03/ranges/counts_from_zero",
       means({"range"}, "@_n = add $0 -1; @ = range @_n $a")},
      {"loop-runs-at-least-once", "week03/ranges/bound_zero",
       means({"range"}, "@_n = max $0 1; @ = range @_n $a")},
      {"hoists-accumulators", "week03/placement/accumulator",
       means({"load"}, "@ = load $0; @_pin = stack @")},
      {"allows-idle-ends", "week03/ends/range_not_used", overlooks(EndUnusedRange)},
      {"closes-ranges-twice", "week03/ends/range_closed_twice", overlooks(RangeClosedTwice)},
      {"misses-stale-versions", "week03/placement/old_and_new_in_one_loop",
       overlooks(StaleVersion)},

      // Tensors.
      {"sum-starts-at-zero", "week04/reduce/sum_of_negative_zeros",
       means({.op = "reduce", .from = F32, .to = F32, .scalar = true, .contains = "op=add"},
             "@_s = reduce $0 $a; @ = add @_s 0.0")},
      {"maximum-starts-at-zero", "week04/reduce/maximum_of_negatives",
       means({.op = "reduce", .contains = "op=max"}, "@_m = reduce $0 $a; @ = relu @_m")},
      {"broadcasts", "week04/elementwise/length_one_is_not_broadcast", overlooks(ShapeMismatch)},
      {"allows-vectors-in-loops", "week04/elementwise/vector_op_in_a_loop", overlooks(OpenRange)},
      {"pads-on-the-wrong-side", "week05/pad/before_then_after", misreads("pads", swap_pairs)},
      {"pads-last-axis-first", "week05/pad/entries_pair_by_axis", misreads("pads", reverse_list)},
      {"permute-only-relabels", "week05/permute/square_transpose",
       means({.op = "permute", .contains = "order=[1 0]"}, "@ = reshape $0 shape=$s")},
      {"folds-one-axis-at-a-time", "week05/ranks/reduce_is_one_fold",
       means({.op = "reduce", .contains = "op=add pop=2"},
             "@_1 = reduce $0 op=add; @ = reduce @_1 op=add")},

      // Math and gradients.
      {"neg-subtracts-from-zero", "week06/sugar/neg_of_zero",
       means({.op = "neg", .from = F32, .scalar = true}, "@ = sub 0.0 $0")},
      {"sqrt-skips-newton-step", "week06/math/sqrt_one_newton_step",
       means({"sqrt"},
             "@_l = log2 $0; @_h = expand 0.5 shape=$s; @_e = mul @_l @_h; @ = exp2 @_e")},
      {"floor-truncates", "week06/sugar/floor_goes_down",
       means({"floor"}, "@_i = cast $0 dtype=i32; @ = cast @_i dtype=f32")},
      {"detach-passes-gradients", "week06/gradient/detach_stops_it",
       means({"detach"}, "@ = stage $0")},
      {"stage-stops-gradients", "week06/gradient/through_a_stage",
       means({"stage"}, "@ = detach $0")},
      {"relu-is-flat-at-zero", "week06/gradient/relu_at_zero",
       means({.op = "relu", .from = F32, .scalar = true},
             "@_p = cmplt 0.0 $0; @ = where @_p $0 0.0")},
      {"differentiates-anything", "week06/gradient/call_behind_a_detach", overlooks(GradientPath)},
      {"skips-the-hash", "week06/data-files/wrong_hash", overlooks(DataFile)},

      // Axes and tiles.
      {"threads-share-scratch", "week07/private/zeroed_for_each_iteration",
       reads(" axis=thread", "")},
      {"allows-thread-races", "week07/threads/shared_accumulator", overlooks(SliceRule)},
      {"unrolls-any-bound", "week07/upcast/bound_33", overlooks(AxisBound)},
      {"allows-block-races", "week08/digits/blocks_overlap", overlooks(DigitRule)},
      {"mixes-block-sizes", "week08/kernels/phases_of_two_sizes", overlooks(BlockSize)},
      {"stores-outside-phases", "week08/kernels/store_outside_a_phase", overlooks(OutsidePhase)},
      {"i8-is-unsigned", "week09/i8/cast_to_itself",
       means({.op = "cast", .from = I8, .to = I32, .scalar = true},
             "@_s = cast $0 $a; @_u = add @_s 256; @ = mod @_u 256")},
      {"mma-swaps-factors", "week09/mma/one_tile", means({"mma"}, "@ = mma $0 $2 $1 $a")},
      {"ignores-tile-alignment", "week09/mma/factor_at_16", overlooks(TileAlignment)},

      // The official dialect.
      {"official-div-truncates", "week01/official-values/div_floors",
       means({.op = "div", .scalar = true},
             "@_n = cmplt $0 0; @_s = where @_n -1 1; @_a = mul $0 @_s; "
             "@_q = div @_a $1; @ = mul @_q @_s")},
      {"official-mod-by-zero-is-zero", "week01/official-values/mismatch_mod_by_zero",
       means({.op = "mod", .scalar = true},
             "@_r = mod $0 $1; @_ok = cast $1 dtype=bool; @ = where @_ok @_r 0")},
      {"official-bool-add-is-xor", "week01/official-values/bool_add_is_or",
       means({"add", Bool}, "@ = xor $0 $1")},
      {"official-trusts-positions", "week01/official-proofs/rejected_limits_one_too_wide",
       overlooks(IndexUnprovable)},
      {"official-has-no-budgets", "week01/official-tests/overbudget_edges_300",
       overlooks(OverBudget)},
      {"official-allows-dead-bindings", "week01/official-tests/rejected_unreachable_binding",
       overlooks(TestUnreachable)},
      {"official-forks-versions", "week03/official/rejected_version_forked",
       overlooks(VersionForked)},
      {"official-devices-are-threads", "week10/official-devices/rejected_last_slice_is_short",
       reads("axis=device", "axis=thread")},
  };
}

}  // namespace uir::faulty
