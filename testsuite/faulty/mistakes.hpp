#pragma once

#include "faulty/bug.hpp"
#include "syntax/rule.hpp"

/// The words in which the tables of bugs are written.
namespace uir::faulty {

/// Which statements a mistake applies to. Every field that is given must hold.
struct Pattern {
  std::string_view op;
  DType from = DType::Void;   ///< The dtype of the first operand.
  DType to = DType::Void;     ///< The dtype of the result.
  bool scalar = false;        ///< The result is a scalar, so that literals can stand beside it.
  std::string_view contains;  ///< A word of the statement, such as `0.0` or `op=max`.
  std::string_view inner;     ///< The op that made the first operand.
};

/// Takes each matching statement to mean these instead, which `;` separates. `@` is its name, `$0`
/// to `$2` its operands, `$a` its attributes, `$i` the first operand of its first operand, and `$s`
/// that first operand's shape.
Mistake means(Pattern pattern, std::string_view statements);

/// Misreads an attribute's list.
Mistake misreads(std::string_view key, void (*edit)(std::vector<Term>&));

/// Sees `to` wherever the file has `from`.
Mistake reads(std::string_view from, std::string_view to);

/// Lacks the check for a rule, and so finds nothing wrong.
Mistake overlooks(Rule rule);

/// Changes each op of the kernel form, or each of its arrays.
Mistake each_op(void (*edit)(kernel::Op&, kernel::Body&));
Mistake each_array(void (*edit)(kernel::Binding&));

/// Prints `to` wherever we print `from`.
Mistake prints(std::string_view from, std::string_view to);

/// Leaves out each line of the output that contains the text.
Mistake omits(std::string_view text);

/// Gives another body to one of the C's helper functions, whose parameters are `a` and `b`, or `x`.
Mistake defines(std::string_view function, std::string_view body);

void replace_all(std::string& text, std::string_view from, std::string_view to);

}  // namespace uir::faulty
