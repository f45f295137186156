#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "syntax/statement.hpp"

/// The syntax tree. Its text points into the Source. Runs of operators and of `elif` are flat, so
/// that only written nesting makes it deep.
namespace uir::stencil {

struct Definition;

struct Expr {
  enum class Kind : uint8_t {
    // Each with its `parts`.
    Number,
    String,
    None,
    Ellipsis,
    Name,
    Builtin,        // a name after `gt.` or `math.`
    Tuple,          // items; a list is one too
    Starred,        // operand
    Unary,          // operand
    Binary,         // operands, with `operators` between them
    Compare,        // the same
    Logic,          // the same, all `and` or all `or`
    Ternary,        // condition, then, otherwise
    Call,           // callee, arguments...
    Keyword,        // value; an argument given by name
    Subscript,      // object, subscripts...
    Attribute,      // object
    Lambda,         //
    Comprehension,  // element, target, iterable, conditions...
  };

  Kind kind = Kind::None;
  Span span;
  std::vector<Expr> parts;
  std::string_view text;  ///< A name, a string's contents, or a unary operator.
  std::vector<std::string_view> operators;
  Literal literal;
  std::shared_ptr<const Definition> lambda;
};

struct Stmt;
using Block = std::vector<Stmt>;

struct Stmt {
  enum class Kind : uint8_t {
    // Each with its `exprs`.
    Expression,  // expression
    Assign,      // target, value
    If,          // conditions; a block for each, and one for `else`, which may be empty
    Return,      // value
    Assert,      // condition
    Def,         // name, decorators...
    Class,       // name, base; one block
  };

  Kind kind = Kind::Expression;
  Span span;
  std::vector<Expr> exprs;
  std::vector<Block> blocks;
  std::shared_ptr<const Definition> definition;
};

struct Parameter {
  std::string_view name;
  bool keyword_only = false;
  std::optional<Expr> fallback;
};

/// A `def` or a `lambda`.
struct Definition {
  std::string_view name;
  Span span;
  std::vector<Parameter> parameters;
  Block body;
  /// The names that it may need from where it is written.
  std::vector<std::string_view> captures;
};

}  // namespace uir::stencil
