#include "stencil/parser.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace uir::stencil {

Block parse_file(const Source& source, const Limits& limits) {
  return Parser(source, limits).file();
}

Block Parser::file() {
  Block statements;
  try {
    while (next().kind != Token::Kind::End) statement(statements);
  } catch (const LimitExceeded& limit) {
    throw LimitExceeded("line {}: {}", source_.line_of(next().span.offset), limit.what());
  }
  return statements;
}

void Parser::statement(Block& into) {
  if (next().kind == Token::Kind::Indent) fail(next().span, "this line is indented too far");
  if (sees("for") || sees("while")) {
    fail(next().span, "there are no loop statements; use a scan, or a comprehension");
  }
  if (in_function_ && (sees("@") || sees("def") || sees("class"))) {
    fail(next().span, "definitions belong at the top of the file, not in a function");
  }
  if (sees("if")) {
    into.push_back(conditional());
  } else if (sees("@") || sees("def")) {
    into.push_back(function());
  } else if (sees("class")) {
    into.push_back(connectivity());
  } else {
    simple_statement(into);
  }
}

void Parser::simple_statement(Block& into) {
  const Span start = next().span;
  const auto add = [&](Stmt::Kind kind, auto... exprs) {
    Stmt& added = into.emplace_back(Stmt{kind, since(start)});
    (added.exprs.push_back(std::move(exprs)), ...);
  };
  if (accept("import") || accept("from")) {
    skip_to({});
  } else if (accept("return")) {
    if (!in_function_) fail(start, "`return` is outside a function");
    const bool bare = next().kind == Token::Kind::Newline;
    add(Stmt::Kind::Return, bare ? node(Expr::Kind::None, start) : expressions());
  } else if (accept("assert")) {
    add(Stmt::Kind::Assert, expression());
  } else if (!accept("pass")) {
    Expr left = expressions();
    const bool annotated = left.kind == Expr::Kind::Name && accept(":");
    if (annotated) skip_to({"="});
    if (accept("=")) {
      require_target(left);
      add(Stmt::Kind::Assign, std::move(left), expressions());
    } else if (const std::string_view mark = next_text(); mark.ends_with('=')) {
      require_target(left);
      ++at_;
      Expr value = node(Expr::Kind::Binary, start, left, expressions());
      value.operators = {mark.substr(0, mark.size() - 1)};
      add(Stmt::Kind::Assign, std::move(left), std::move(value));
    } else if (!annotated) {
      add(Stmt::Kind::Expression, std::move(left));
    }
  }
  if (!accept(Token::Kind::Newline)) expected("the end of the line");
}

Block Parser::block() {
  const Level level(depth_, kMaxNesting);
  Block statements;
  expect(":");
  if (!accept(Token::Kind::Newline)) {
    simple_statement(statements);
    return statements;
  }
  if (!accept(Token::Kind::Indent)) expected("an indented block");
  while (!accept(Token::Kind::Dedent)) statement(statements);
  return statements;
}

Stmt Parser::conditional() {
  Stmt result{Stmt::Kind::If, next().span};
  expect("if");
  do {
    result.exprs.push_back(expression());
    result.blocks.push_back(block());
  } while (accept("elif"));
  result.blocks.push_back(accept("else") ? block() : Block{});
  return result;
}

Stmt Parser::function() {
  Stmt result{Stmt::Kind::Def};
  result.exprs.emplace_back();
  while (accept("@")) {
    result.exprs.push_back(expression());
    if (!accept(Token::Kind::Newline)) expected("the end of the line");
  }
  expect("def");
  const Expr& named = result.exprs[0] = name();
  Definition definition{named.text, named.span};
  // A program may take the name of the operator that it applies, and still mean the operator by it.
  definition.captures = {named.text};
  expect("(");
  definition.parameters = parameters(true);
  expect(")");
  if (accept("->")) skip_to({":"});
  in_function_ = true;
  definition.body = block();
  in_function_ = false;
  result.span = named.span;
  result.definition = std::make_shared<Definition>(std::move(definition));
  return result;
}

Stmt Parser::connectivity() {
  expect("class");
  Stmt result{Stmt::Kind::Class, next().span};
  result.exprs.push_back(name());
  if (!accept("(")) expected("`(Connectivity[From, To])`");
  result.exprs.push_back(expression());
  expect(")");
  result.blocks.push_back(block());
  return result;
}

std::vector<Parameter> Parser::parameters(bool annotated) {
  std::vector<Parameter> list;
  std::set<std::string_view> names;
  bool keyword_only = false;
  do {
    if (sees(")") || sees(":")) break;
    if (accept("*")) {
      keyword_only = true;
      expect(",");
    }
    const Expr named = name();
    if (!names.insert(named.text).second) fail(named.span, "two parameters have this name");
    list.push_back({named.text, keyword_only});
    if (annotated && accept(":")) skip_to({",", ")", "="});
    if (accept("=")) list.back().fallback = expression();
  } while (accept(","));
  return list;
}

void Parser::skip_to(std::initializer_list<std::string_view> ends) {
  for (int open = 0; next().kind != Token::Kind::Newline; ++at_) {
    if (open == 0 && std::ranges::count(ends, next_text()) > 0) return;
    if (sees("(") || sees("[")) ++open;
    if (sees(")") || sees("]")) --open;
  }
}

void Parser::require_target(const Expr& target) const {
  if (target.kind == Expr::Kind::Name) return;
  if (target.kind != Expr::Kind::Tuple) {
    fail(target.span, "only names can be assigned to; a field is written through `out=`");
  }
  if (std::ranges::count(target.parts, Expr::Kind::Starred, &Expr::kind) > 1) {
    fail(target.span, "only one name can have a `*`");
  }
  for (const Expr& part : target.parts) {
    require_target(part.kind == Expr::Kind::Starred ? part.parts[0] : part);
  }
}

bool Parser::accept(std::string_view text) {
  if (!sees(text)) return false;
  ++at_;
  return true;
}

bool Parser::accept(Token::Kind kind) {
  if (next().kind != kind) return false;
  ++at_;
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("`{}`", text));
}

void Parser::expected(std::string_view wanted) const {
  const std::string found = printable(next_text().substr(0, 40));
  fail(next().span,
       fmt::format("expected {}{}", wanted, found.empty() ? "" : ", not `" + found + "`"));
}

void Parser::fail(Span span, std::string message) const {
  throw InvalidProgram(diagnose(Fault::Syntax, source_, span, std::move(message)));
}

}  // namespace uir::stencil
