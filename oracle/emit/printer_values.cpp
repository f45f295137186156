// Which values get a variable, and the expressions of the others.

#include <algorithm>

#include "emit/printer.hpp"
#include "kernel/contract.hpp"

namespace uir::emit {
namespace {

/// A longer expression gets a variable. That keeps lines readable and nesting shallow.
constexpr size_t kLongestInline = 56;

}  // namespace

void Printer::count_uses(const Body& body, std::vector<const Body*>& homes) {
  for (const Op& op : body.ops) {
    // A loop's bound is tested again and again, and a language's own kinds may repeat an operand.
    const Kind kind = op.kind;
    const bool prints_once = contract(op).pure || is_store(kind) || kind == Kind::LoopCarrierInit ||
                             kind == Kind::LoopCarrierEnd || kind == Kind::StructuredIfThen ||
                             kind == Kind::StructuredIfThenElse;
    for_each_operand(op, kernel::kValue, [&](Id id) {
      uint8_t& uses = values_[id].uses;
      uses = prints_once && homes[id] == &body && uses == 0 ? 1 : 2;
    });
    for_each_operand(op, kernel::kChild,
                     [&](uint32_t child) { count_uses(body.child_bodies[child], homes); });
    if (kind == Kind::Literal) literals_[op.result] = body.literals[op.operands[0]].bits;
    if (op.result != kernel::kNoResult) homes[op.result] = &body;
    if (kind == Kind::LoopCarrierInit || kind == Kind::LoopCarrierEnd)
      ++carriers_[op.name].writes_left;
  }
}

Expression Printer::take(Id id) {
  values_[id].waiting = false;
  return values_[id].expression;
}

std::optional<uint32_t> Printer::literal_bits(Id id) const {
  const auto found = literals_.find(id);
  return found == literals_.end() ? std::nullopt : std::optional(found->second);
}

std::string Printer::element(uint32_t slot, Id index) {
  const Binding& array = binding(slot);
  const std::string first = origin(array);
  if (first.empty()) return fmt::format("{}[{}]", name_of(array), take(index).text);
  return fmt::format("{}[{} - {}]", name_of(array), take(index).within(Level::Sum), first);
}

Expression Printer::compute(const Op& op) {
  std::vector<Expression> x;
  x.reserve(op.operands.size());
  for (const Id id : op.operands) x.push_back(take(id));
  const Type type = x.empty() ? Type::Void : type_of(op.operands.front());
  switch (op.kind) {
    case Kind::BinOpKind: return speller_.binary(op.bin_op, type, x[0], x[1], op.in_range);
    case Kind::UnOpKind: return speller_.unary(op.un_op, type, x[0]);
    case Kind::Cast: return speller_.cast(type, op.target, x[0], op.in_range);
    case Kind::Fma: return speller_.fma(x[0], x[1], x[2]);
    case Kind::Select:
      return {fmt::format("{} ? {} : {}", x[0].within(Level::Or), x[1].within(Level::Or),
                          x[2].within(Level::Or)),
              Level::Choice};
    case Kind::Call: {
      std::string text = function_names_.at(op.name) + "(";
      for (const Expression& argument : x)
        text += (&argument == x.data() ? "" : ", ") + argument.text;
      return {text + ")"};
    }
    default: return x[0];
  }
}

void Printer::define(const Op& op, Expression expression, bool reads_state) {
  Value& value = values_[op.result];
  if (value.uses != 1 || !op.label.empty() || expression.text.size() > kLongestInline) {
    bind(op, expression.text);
    return;
  }
  value.expression = std::move(expression);
  value.waiting = reads_state;
  if (reads_state) waiting_.push_back(op.result);
}

const std::string& Printer::bind(const Op& op, std::string_view value, bool constant) {
  return assign(op.result, op.label, value, constant);
}

const std::string& Printer::assign(Id id, std::string_view wanted, std::string_view value,
                                   bool constant) {
  std::string name = names_.local(wanted.empty() ? "t" : wanted);
  line("{}{} {} = {};", constant ? "const " : "", c_type(type_of(id)), name, value);
  values_[id].expression = {std::move(name)};
  return values_[id].expression.text;
}

void Printer::settle() {
  for (const Id id : std::exchange(waiting_, {})) {
    if (values_[id].waiting) assign(id, "", take(id).text, true);
  }
}

}  // namespace uir::emit
