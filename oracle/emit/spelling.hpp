#pragma once

#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "emit/names.hpp"
#include "kernel/kernel.hpp"

namespace uir::emit {

using kernel::Type;

/// How loosely an expression binds, from tightest to loosest.
enum class Level : uint8_t { Atom, Prefix, Product, Sum, Bitwise, Comparison, And, Or, Choice };

struct Expression {
  std::string text;
  Level level = Level::Atom;

  /// The text, in parentheses if it binds more loosely than `loosest`.
  std::string within(Level loosest) const { return level > loosest ? "(" + text + ")" : text; }
};

std::string_view c_type(Type type);
Expression c_literal(kernel::Literal literal);

/// Spells scalar ops in the common subset of C and CUDA, with no undefined behaviour unless the op
/// is an error. What no operator can do becomes a small function, defined on first use.
class Speller {
 public:
  /// `qualifiers` go before each function.
  Speller(Names& names, std::string_view qualifiers) : names_(names), qualifiers_(qualifiers) {}

  Expression binary(kernel::BinOp op, Type type, const Expression& a, const Expression& b,
                    bool in_range);
  Expression unary(kernel::UnOp op, Type type, const Expression& a);
  Expression cast(Type from, Type to, const Expression& a, bool in_range);
  Expression fma(const Expression& a, const Expression& b, const Expression& c);

  /// The name of a function, which is defined the first time. In `definition`, `$` is that name.
  const std::string& helper(const std::string& wanted, std::string_view definition);
  void include(std::string_view header) { headers_.insert(header); }

  /// The includes and the functions.
  std::string prelude() const;

 private:
  Expression call(std::string_view title, Type operand, Type result, std::string_view body,
                  const Expression& a, const Expression* b = nullptr);

  Names& names_;
  std::string_view qualifiers_;
  std::set<std::string_view> headers_{"stdbool.h", "stdint.h"};
  std::unordered_map<std::string, std::string> helpers_;
  std::string definitions_;
};

}  // namespace uir::emit
