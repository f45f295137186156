#include "elaborate/arguments.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "syntax/characters.hpp"

namespace uir {
namespace {

/// Larger than any limit, and small enough to add up.
constexpr int64_t kHugeNumber = int64_t{1} << 60;

std::string alternatives(DTypes dtypes) {
  std::string text;
  for (const DType& dtype : dtypes) {
    if (!text.empty()) text += &dtype + 1 == dtypes.end() ? " or " : ", ";
    text += name_of(dtype);
  }
  return text;
}

std::string literal_advice(std::string_view word) {
  if (word.find(',') != std::string_view::npos) {
    return "separate operands and list items with blanks, and write a decimal point as `.`";
  }
  if (word.find_first_of("\"'") != std::string_view::npos) return "nothing in .uir is quoted";
  if (word.starts_with('+')) return "leave out the `+`";
  if (word.starts_with("//") || word.ends_with(';')) return "a comment starts with `#`";
  return "a name starts with `%`; literals look like 7, -1.5, 1e8, inf, nan, true and false";
}

}  // namespace

Arguments::Arguments(Scope& scope, const Statement& statement)
    : scope(scope),
      module(scope.module),
      graph(scope.module.graph),
      statement(statement),
      count_(statement.operands.size()) {}

void Arguments::expect(size_t operands) const {
  if (count_ == operands) return;
  throw diagnose(Rule::OperandCount, count_ > operands ? at(operands) : at(),
                 "`{}` takes {}{}, but has {}", statement.op, counted(operands, "operand"),
                 official() && list_ != nullptr ? " before its list" : "", count_);
}

void Arguments::expect_at_least(size_t operands) const {
  if (count_ >= operands) return;
  throw diagnose(Rule::OperandCount, at(), "`{}` takes at least {}, but has {}", statement.op,
                 counted(operands, "operand"), count_);
}

NodeId Arguments::node(size_t position) { return node(statement.operands[position]); }

NodeId Arguments::node(const Term& term) {
  if (term.kind == Term::Kind::Name) return scope.find(term.text)->node;
  if (term.kind == Term::Kind::List) return stack(term.items);
  const auto [dtype, bits] = literal(term);
  return graph.constant(dtype, bits);
}

NodeId Arguments::stack(const std::vector<Term>& terms) {
  std::vector<NodeId> elements;
  for (const Term& term : terms) {
    const NodeId element = elements.emplace_back(node(term));
    if (!is_value(graph.op(element)) || graph.dtype(element) == DType::Void) {
      throw diagnose(Rule::OperandKind, at(term), "only values can be stacked, but this is {}",
                     module.describe_type(element));
    }
    if (graph.same_type(element, elements[0])) continue;
    const bool dtypes = graph.dtype(element) != graph.dtype(elements[0]);
    throw diagnose(dtypes ? Rule::DTypeMismatch : Rule::ShapeMismatch, at(term),
                   "a stack's elements have one type, but the first is {} and this is {}",
                   module.describe_type(elements[0]), module.describe_type(element));
  }
  return graph.make(Op::Stack, elements);
}

NodeId Arguments::value(size_t position) {
  const NodeId found = node(position);
  if (!is_value(graph.op(found)) || graph.dtype(found) == DType::Void) {
    wrong_kind(position, "a value");
  }
  return found;
}

NodeId Arguments::value(size_t position, DTypes allowed) {
  const NodeId found = value(position);
  if (std::ranges::count(allowed, graph.dtype(found)) != 0) return found;
  throw with_definition(diagnose(Rule::DTypeMismatch, at(position), "`{}` needs {} here, but {}",
                                 statement.op, alternatives(allowed), typed(position))
                            .advise("nothing converts implicitly; use `cast`"),
                        position);
}

NodeId Arguments::i32_scalar(size_t position, std::string_view role) {
  const NodeId found = value(position);
  if (graph.dtype(found) == DType::I32 && graph.is_scalar(found)) return found;
  const Rule rule = graph.dtype(found) == DType::I32 ? Rule::ShapeMismatch : Rule::DTypeMismatch;
  throw with_definition(
      diagnose(rule, at(position), "{} is an i32 scalar, but {}", role, typed(position)), position);
}

NodeId Arguments::memory(size_t position) {
  const NodeId found = node(position);
  if (!is_memory(graph.op(found))) wrong_kind(position, "memory");
  return found;
}

NodeId Arguments::effect(size_t position) {
  const NodeId found = node(position);
  if (!is_effect(graph.op(found))) wrong_kind(position, "an effect (a `store` or an `end`)");
  return found;
}

NodeId Arguments::closed_value(size_t position, std::string_view role) {
  const NodeId found = value(position);
  if (graph.is_closed(found)) return found;
  throw module.with_open_ranges(
      diagnose(Rule::OpenRange, at(position), "{} cannot vary in a loop, but {} depends on {}",
               role, text(position), module.describe(graph.open_ranges(found)))
          .advise("inside a loop, work on scalars; or store the values, and load them after the "
                  "loop's `end`"),
      found);
}

void Arguments::wrong_kind(size_t position, std::string_view wanted) {
  Diagnostic error = diagnose(Rule::OperandKind, at(position), "`{}` needs {} here, but {}",
                              statement.op, wanted, typed(position));
  if (wanted == "a value" && is_memory(graph.op(node(position)))) {
    error.help = fmt::format("read it first, with `load {}`", text(position));
  }
  throw with_definition(std::move(error), position);
}

const Term& Arguments::attribute(std::string_view key) const {
  if (const Term* found = statement.attribute(key)) return *found;
  throw diagnose(Rule::MissingAttribute, at(), "`{}` needs `{}=`", statement.op, key);
}

const std::string& Arguments::word(std::string_view key) const {
  const Term& found = attribute(key);
  if (found.kind == Term::Kind::Word) return found.text;
  throw diagnose(Rule::BadAttribute, at(found), "`{}=` takes one word, not a list", key);
}

DType Arguments::dtype(DTypes allowed) const {
  const auto named = dtype_named(word("dtype"));
  if (named && std::ranges::count(allowed, *named) != 0) return *named;
  throw diagnose(Rule::BadAttribute, at("dtype"), "the dtype of `{}` is {}, not `{}`", statement.op,
                 alternatives(allowed), word("dtype"));
}

Literal Arguments::literal(const Term& term) const {
  if (term.kind == Term::Kind::Word) {
    if (const auto parsed = parse_literal(term.text, graph.dialect())) return *parsed;
    const std::string_view word = term.text;
    const bool hex = official() && word.starts_with("0x") && word.size() >= 10 &&
                     word.find_first_not_of("0123456789abcdefABCDEF", 2) == std::string_view::npos;
    if (hex || is_digits(word.substr(word.starts_with('-') ? 1 : 0))) {
      throw diagnose(Rule::LiteralRange, at(term), "{} does not fit in an i32", word)
          .advise("an i32 is in -2147483648..2147483647; an f32 has a point or an exponent");
    }
    throw diagnose(Rule::BadLiteral, at(term), "`{}` is neither a name nor a literal", word)
        .advise(literal_advice(word));
  }
  if (official() && term.kind == Term::Kind::Name) {
    const NodeId named = scope.find(term.text)->node;
    if (graph.op(named) == Op::Const) return {graph.dtype(named), graph.bits(named)};
  }
  throw diagnose(Rule::BadAttribute, at(term), "`{}` needs a literal here", statement.op);
}

int64_t Arguments::number(size_t position) const {
  const Term& term = statement.operands[position];
  if (!official()) return digits(term);
  const auto [dtype, bits] = literal(term);
  return dtype == DType::I32 && as_i32(bits) >= 0 ? bits : digits(term);
}

int64_t Arguments::digits(const Term& term) const {
  if (term.kind != Term::Kind::Word || !is_digits(term.text)) {
    const bool comma = term.text.find(',') != std::string::npos;
    throw diagnose(Rule::BadAttribute, at(term), "expected an unsigned whole number, found `{}`",
                   print(term))
        .advise(comma ? literal_advice(term.text) : "");
  }
  int64_t parsed = kHugeNumber;
  std::from_chars(term.text.data(), term.text.data() + term.text.size(), parsed);
  return std::min(parsed, kHugeNumber);
}

const Term& Arguments::take_list(std::string_view key) {
  if (official() && count_ == 0) {
    throw diagnose(Rule::OperandCount, at(), "`{}` needs a list for its {}", statement.op, key);
  }
  list_ = official() ? &statement.operands[--count_] : &attribute(key);
  if (list_->kind == Term::Kind::List) return *list_;
  if (list_->kind == Term::Kind::Name) {
    const NodeId named = node(*list_);
    const auto is_literal = [&](NodeId item) { return graph.op(item) == Op::Const; };
    if (graph.op(named) == Op::Stack && std::ranges::all_of(graph.operands(named), is_literal)) {
      return *list_;
    }
  }
  throw diagnose(Rule::BadAttribute, at_list(), "the {} of `{}` is a list of literals, as in [2 3]",
                 key, statement.op);
}

std::vector<Literal> Arguments::literals(std::string_view key) {
  const Term& list = take_list(key);
  std::vector<Literal> items;
  if (list.kind == Term::Kind::Name) {
    for (const NodeId item : graph.operands(node(list))) {
      items.push_back({graph.dtype(item), graph.bits(item)});
    }
  }
  for (const Term& item : list.items) items.push_back(literal(item));
  return items;
}

std::vector<int64_t> Arguments::sizes(std::string_view key) {
  std::vector<int64_t> numbers;
  if (!official()) {
    for (const Term& item : take_list(key).items) numbers.push_back(digits(item));
    return numbers;
  }
  for (const auto [dtype, bits] : literals(key)) {
    if (dtype != DType::I32 || as_i32(bits) < 0) {
      throw diagnose(Rule::BadAttribute, at_list(), "expected unsigned whole numbers, found {}",
                     literal_text(dtype, bits));
    }
    numbers.push_back(bits);
  }
  return numbers;
}

std::vector<int64_t> Arguments::shape() {
  std::vector<int64_t> extents = sizes("shape");
  if (std::ranges::count(extents, 0) == 0) return extents;
  throw diagnose(Rule::BadAttribute, at_list(), "a dimension is at least 1");
}

std::string Arguments::text(size_t position) const {
  constexpr size_t kLongest = 60;
  const std::string written = print(statement.operands[position]);
  return written.size() > kLongest ? written.substr(0, kLongest) + "..." : written;
}

std::string Arguments::typed(size_t position) {
  return fmt::format("{} is {}", text(position), module.describe_type(node(position)));
}

Diagnostic Arguments::with_definition(Diagnostic error, size_t position) {
  const Term& term = statement.operands[position];
  if (term.kind != Term::Kind::Name) return error;
  return std::move(error).note(typed(position),
                               module.source.locate(scope.find(term.text)->statement));
}

}  // namespace uir
