#pragma once

#include "stencil/ast.hpp"
#include "stencil/fault.hpp"
#include "stencil/lexer.hpp"

namespace uir::stencil {

/// Throws InvalidProgram at the first fault, or LimitExceeded.
Block parse_file(const Source& source, const Limits& limits);

/// Recursive descent. parser.cpp has the cursor and the statements, parse_expression.cpp the rest.
class Parser {
 public:
  Parser(const Source& source, const Limits& limits)
      : source_(source), tokens_(tokenize(source, limits)) {}

  Block file();

 private:
  void statement(Block& into);
  void simple_statement(Block& into);
  Block block();
  Stmt conditional();
  Stmt function();
  Stmt connectivity();
  std::vector<Parameter> parameters(bool annotated);
  /// Skips tokens up to the end of the line, or one of `ends` outside brackets.
  void skip_to(std::initializer_list<std::string_view> ends);
  void require_target(const Expr& target) const;

  /// One expression, or a tuple without parentheses.
  Expr expressions(Expr (Parser::*item)() = &Parser::expression);
  Expr expression();
  Expr lambda();
  Expr operation(size_t level);
  Expr unary();
  Expr postfix();
  Expr argument();
  Expr atom();
  Expr enclosed(std::string_view closer);
  Expr comprehension(Expr element);
  Expr name();
  Expr number();
  Expr starred(Expr (Parser::*item)());
  /// A node over `parts` that spans from `start` to the last token taken.
  template <class... Parts>
  Expr node(Expr::Kind kind, Span start, Parts... parts) const {
    Expr expr{kind, since(start)};
    (expr.parts.push_back(std::move(parts)), ...);
    return expr;
  }

  const Token& next() const { return tokens_[at_]; }
  std::string_view next_text() const { return source_.text(next().span); }
  Span since(Span start) const { return start.through(tokens_[at_ - 1].span); }
  bool sees(std::string_view text) const { return next_text() == text; }
  bool accept(std::string_view text);
  bool accept(Token::Kind kind);
  void expect(std::string_view text);
  [[noreturn]] void expected(std::string_view wanted) const;
  [[noreturn]] void fail(Span span, std::string message) const;

  const Source& source_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  int depth_ = 0;
  bool in_function_ = false;
};

}  // namespace uir::stencil
