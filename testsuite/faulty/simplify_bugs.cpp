#include "faulty/mistakes.hpp"

namespace uir::faulty {

std::vector<Bug> simplify_bugs() {
  using enum DType;
  return {
      // Rules that hold for real numbers, and not here.
      {"drops-float-plus-zero", "week01/simplify/keep_float_plus_zero",
       means({.op = "add", .from = F32, .contains = "0.0"}, "@ = add $0 -0.0")},
      {"float-times-zero-is-zero", "week01/simplify/keep_float_times_zero",
       means({.op = "mul", .from = F32, .contains = "0.0"}, "@ = const 0.0")},
      {"cancels-reciprocals", "week01/simplify/keep_double_reciprocal",
       means({.op = "recip", .inner = "recip"}, "@ = cast $i dtype=f32")},
      {"cancels-casts", "week01/simplify/keep_round_trip_cast",
       means({.op = "cast", .inner = "cast"}, "@ = cast $i $a")},
      {"cancels-mul-with-div", "week01/simplify/keep_multiply_then_divide",
       means({.op = "div", .inner = "mul"}, "@ = cast $i dtype=i32")},
      {"takes-remainders-for-positive", "week01/simplify/keep_max_of_a_remainder",
       means({.op = "max", .contains = "0", .inner = "mod"}, "@ = cast $0 dtype=i32")},
      {"takes-where-for-max", "week01/simplify/keep_where_that_is_not_max",
       means({.op = "where", .to = F32, .inner = "cmplt"}, "@ = max $1 $2")},
      {"commutes-shifts", "week01/simplify/keep_zero_on_the_left", means({"shl"}, "@ = shl $1 $0")},
      {"official-zero-over-x-is-zero", "week01/official-simplify/keep_zero_over_x",
       means({.op = "div", .contains = "0"}, "@ = 0")},

      // Printing.
      {"prints-whole-floats-as-integers", "week01/simplify/print_whole_float",
       prints(".0\n", "\n")},
      {"prints-zero-unsigned", "week01/simplify/print_negative_zero", prints("-0.0", "0.0")},
      {"prints-signed-nan", "week01/simplify/print_nan", prints(" nan", " -nan")},
      {"prints-infinity-in-full", "week01/simplify/print_infinity", prints("inf", "Infinity")},
      {"renames-the-result", "week01/simplify/inline_a_call", prints("%out", "%result")},
  };
}

}  // namespace uir::faulty
