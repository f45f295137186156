#include <algorithm>
#include <array>
#include <list>
#include <set>

#include "stencil/parser.hpp"

namespace uir::stencil {
namespace {

struct Precedence {
  Expr::Kind kind;
  std::array<std::string_view, 7> operators;
};

// From the loosest. `not` is a prefix, and the rest stand between operands.
constexpr std::array<Precedence, 9> kPrecedence{{
    {Expr::Kind::Logic, {"or"}},
    {Expr::Kind::Logic, {"and"}},
    {Expr::Kind::Unary, {"not"}},
    {Expr::Kind::Compare, {"<", ">", "<=", ">=", "==", "!=", "is"}},
    {Expr::Kind::Binary, {"|"}},
    {Expr::Kind::Binary, {"&"}},
    {Expr::Kind::Binary, {">>"}},
    {Expr::Kind::Binary, {"+", "-"}},
    {Expr::Kind::Binary, {"*", "/", "//", "%"}},
}};

}  // namespace

Expr Parser::expressions(Expr (Parser::*item)()) {
  const Span start = next().span;
  Expr first = starred(item);
  if (!sees(",")) return first;
  Expr tuple = node(Expr::Kind::Tuple, start, std::move(first));
  while (accept(",") && !sees("=") && !sees("in") && next().kind != Token::Kind::Newline) {
    tuple.parts.push_back(starred(item));
  }
  tuple.span = since(start);
  return tuple;
}

Expr Parser::starred(Expr (Parser::*item)()) {
  const Span start = next().span;
  return accept("*") ? node(Expr::Kind::Starred, start, (this->*item)()) : (this->*item)();
}

Expr Parser::expression() {
  const Level level(depth_, kMaxNesting);
  if (sees("lambda")) return lambda();
  const Span start = next().span;
  Expr then = operation(0);
  if (!accept("if")) return then;
  Expr condition = operation(0);
  expect("else");
  return node(Expr::Kind::Ternary, start, std::move(condition), std::move(then), expression());
}

Expr Parser::lambda() {
  Definition definition{"lambda", next().span};
  expect("lambda");
  definition.parameters = parameters(false);
  expect(":");
  const size_t first = at_;
  Stmt& body = definition.body.emplace_back(Stmt{Stmt::Kind::Return, definition.span});
  body.exprs.push_back(expression());

  std::set<std::string_view> mentioned;
  for (const Token& token : std::span(tokens_).subspan(first, at_ - first)) {
    if (token.kind == Token::Kind::Name) mentioned.insert(source_.text(token.span));
  }
  definition.captures.assign(mentioned.begin(), mentioned.end());
  Expr result = node(Expr::Kind::Lambda, definition.span);
  result.lambda = std::make_shared<Definition>(std::move(definition));
  return result;
}

Expr Parser::operation(size_t level) {
  if (level == kPrecedence.size()) return unary();
  const Precedence& precedence = kPrecedence[level];
  const auto at_operator = [&] {
    return !next_text().empty() && std::ranges::count(precedence.operators, next_text()) > 0;
  };
  const Span start = next().span;
  if (precedence.kind == Expr::Kind::Unary) {
    if (!accept("not")) return operation(level + 1);
    const Level nested(depth_, kMaxNesting);
    Expr negation = node(Expr::Kind::Unary, start, operation(level));
    negation.text = "not";
    return negation;
  }
  Expr first = operation(level + 1);
  if (!at_operator()) return first;
  Expr run = node(precedence.kind, start, std::move(first));
  while (at_operator()) {
    std::string_view& mark = run.operators.emplace_back(next_text());
    ++at_;
    if (mark == "is" && accept("not")) mark = "is not";
    run.parts.push_back(operation(level + 1));
  }
  run.span = since(start);
  return run;
}

Expr Parser::unary() {
  const Span start = next().span;
  if (accept("-") || accept("+")) {
    const Level level(depth_, kMaxNesting);
    Expr sign = node(Expr::Kind::Unary, start, unary());
    sign.text = source_.text(start);
    return sign;
  }
  Expr base = postfix();
  if (!accept("**")) return base;
  const Level level(depth_, kMaxNesting);
  Expr power = node(Expr::Kind::Binary, start, std::move(base), unary());
  power.operators = {"**"};
  return power;
}

Expr Parser::postfix() {
  const Span start = next().span;
  Expr result = atom();
  std::list<Level> links;
  for (; sees(".") || sees("(") || sees("["); result.span = since(start)) {
    links.emplace_back(depth_, kMaxNesting);
    if (accept(".")) {
      const bool module =
          result.kind == Expr::Kind::Name && (result.text == "gt" || result.text == "math");
      result = module ? node(Expr::Kind::Builtin, start)
                      : node(Expr::Kind::Attribute, start, std::move(result));
      result.text = name().text;
      continue;
    }
    const bool call = sees("(");
    const std::string_view closer = call ? ")" : "]";
    ++at_;
    result = node(call ? Expr::Kind::Call : Expr::Kind::Subscript, start, std::move(result));
    do {
      if (sees(closer)) break;
      result.parts.push_back(call ? argument() : starred(&Parser::expression));
    } while (accept(","));
    expect(closer);
  }
  return result;
}

Expr Parser::argument() {
  Expr value = starred(&Parser::expression);
  if (sees("for")) return comprehension(std::move(value));
  if (value.kind != Expr::Kind::Name || !accept("=")) return value;
  Expr keyword = node(Expr::Kind::Keyword, value.span, expression());
  keyword.text = value.text;
  return keyword;
}

Expr Parser::atom() {
  const Span start = next().span;
  if (next().kind == Token::Kind::Name) return name();
  if (next().kind == Token::Kind::Number) return number();
  if (accept("(")) return enclosed(")");
  if (accept("[")) return enclosed("]");
  if (accept("None")) return node(Expr::Kind::None, start);
  if (accept("...")) return node(Expr::Kind::Ellipsis, start);
  if (accept("True") || accept("False")) {
    Expr truth = node(Expr::Kind::Number, start);
    truth.literal = {DType::Bool, to_bits(source_.text(start) == "True")};
    return truth;
  }
  if (!accept(Token::Kind::String)) expected("an expression");
  Expr string = node(Expr::Kind::String, start);
  string.text = source_.text({start.offset + 1, start.length - 2});
  return string;
}

Expr Parser::enclosed(std::string_view closer) {
  const Span start = tokens_[at_ - 1].span;
  Expr result = node(Expr::Kind::Tuple, start);
  while (!sees(closer)) {
    Expr item = starred(&Parser::expression);
    if (result.parts.empty() && (sees("for") || sees(")"))) {
      result = sees("for") ? comprehension(std::move(item)) : std::move(item);
      break;
    }
    result.parts.push_back(std::move(item));
    if (!accept(",") && !sees(closer)) expected(fmt::format("`,` or `{}`", closer));
  }
  expect(closer);
  result.span = since(start);
  return result;
}

Expr Parser::comprehension(Expr element) {
  const Level level(depth_, kMaxNesting);
  const Span start = element.span;
  expect("for");
  Expr target = expressions(&Parser::atom);
  require_target(target);
  expect("in");
  Expr result =
      node(Expr::Kind::Comprehension, start, std::move(element), std::move(target), operation(0));
  while (accept("if")) result.parts.push_back(operation(0));
  return result;
}

Expr Parser::name() {
  const Span start = next().span;
  if (!accept(Token::Kind::Name)) expected("a name");
  Expr result = node(Expr::Kind::Name, start);
  result.text = source_.text(start);
  return result;
}

Expr Parser::number() {
  const Span start = next().span;
  std::string digits(next_text());
  std::erase(digits, '_');
  const std::optional<Literal> literal = parse_literal(digits, Dialect::Draft);
  if (!literal) fail(start, "this is not a decimal number that fits in 32 bits");
  ++at_;
  Expr result = node(Expr::Kind::Number, start);
  result.literal = *literal;
  return result;
}

}  // namespace uir::stencil
