// The file, its functions and their statements. printer_values.cpp has the expressions.

#include "emit/printer.hpp"

#include <algorithm>

#include "base/undecided.hpp"
#include "kernel/contract.hpp"
#include "kernel/names.hpp"

namespace uir::emit {

Printer::Printer(const kernel::Kernel& kernel, Language language)
    : kernel_(kernel),
      speller_(names_, language.function_qualifiers),
      language_(language),
      facts_(require_valid(kernel)),
      values_(facts_.types.size()) {
  std::vector<const Body*> homes(values_.size());
  count_uses(kernel.body, homes);
  for (const kernel::Function& function : kernel.functions) {
    count_uses(function.body, homes);
    ++values_[function.result].uses;
  }
  for (const Binding& array : kernel.bindings) {
    if (array.is_internal()) arrays_by_loop_[array.private_to].push_back(&array);
  }
}

void Printer::refuse(const Op& op, std::string_view reason) const {
  throw Undecided("{} cannot be printed as {}: {}", title_of(op), language_.name, reason);
}

void Printer::block(std::string_view head, const std::function<void()>& contents) {
  line("{}{}{{", head, head.empty() ? "" : " ");
  const size_t carriers = carriers_in_scope_.size();
  names_.open_scope();
  ++indent_;
  contents();
  --indent_;
  names_.close_scope();
  for (; carriers_in_scope_.size() > carriers; carriers_in_scope_.pop_back()) {
    carriers_in_scope_.back()->name.clear();
  }
  line("}}");
}

void Printer::at_file_scope(const std::function<void()>& contents) {
  std::string around = std::exchange(text_, std::string(1, '\n'));
  const size_t indent = std::exchange(indent_, 0);
  contents();
  file_ += std::exchange(text_, std::move(around));
  indent_ = indent;
}

std::string Printer::finish(std::string_view comment) const {
  return fmt::format("// {}\n{}{}\n{}", comment, speller_.prelude(), file_, text_);
}

const std::string& Printer::claim_name(const Binding& array) {
  return array_names_[array.slot] = names_.local(array.name);
}

void Printer::print_table(const Binding& table) {
  constexpr size_t kRow = 8;
  // The prefix keeps a name of the program from meeting a library function at file scope.
  const std::string& name = array_names_[table.slot] = names_.global("table_" + table.name);
  std::string values;
  for (size_t k = 0; k < table.data.size(); ++k) {
    if (k > 0) values += k % kRow == 0 ? ",\n    " : ", ";
    values += c_literal({table.element_type, table.data[k]}).text;
  }
  line("{}const {} {}[{}] = {{{}{}}};", language_.table_qualifiers, c_type(table.element_type),
       name, table.data.size(), table.data.size() > kRow ? "\n    " : "", values);
}

void Printer::print_function(const kernel::Function& function) {
  // A name with no underscore may be the C library's.
  const bool distinct = function.name.find('_') != std::string::npos;
  const std::string& name = function_names_[function.name] =
      names_.global(distinct ? function.name : "call_" + function.name);
  names_.open_scope();
  std::vector<std::string> parameters;
  for (const auto [id, type] : function.parameters) {
    values_[id].expression = {names_.local("x")};
    parameters.push_back(fmt::format("{} {}", c_type(type), values_[id].expression.text));
  }
  if (parameters.empty()) parameters.emplace_back("void");
  block(fmt::format("{}{} {}({})", language_.function_qualifiers, c_type(type_of(function.result)),
                    name, fmt::join(parameters, ", ")),
        [&] {
          print_body(function.body);
          line("return {};", take(function.result).text);
        });
  names_.close_scope();
}

void Printer::print_entry(std::string_view head, std::string_view pointer) {
  for (const kernel::Function& function : kernel_.functions)
    at_file_scope([&] { print_function(function); });
  std::vector<std::string> parameters;
  for (const Binding& array : kernel_.bindings) {
    if (array.embedded) at_file_scope([&] { print_table(array); });
    if (!array.is_parameter()) continue;
    parameters.push_back(
        fmt::format("{} {}{}", c_type(array.element_type), pointer, claim_name(array)));
  }
  if (parameters.empty()) parameters.emplace_back("void");
  block(fmt::format("{}({})", head, fmt::join(parameters, ", ")), [&] {
    declare(arrays_by_loop_[""]);
    print_body(kernel_.body);
  });
}

std::vector<Printer::Variable> Printer::captured(const Op& loop, const Captures& captures) const {
  std::vector<Variable> variables;
  for (const uint32_t slot : captures.slots) {
    const Binding& array = binding(slot);
    const auto is_owner = [&](const auto& counter) { return counter.first == array.private_to; };
    const bool outside = array.private_to.empty() || (array.private_to != loop.name &&
                                                      std::ranges::any_of(counters_, is_owner));
    if (outside && !array.embedded) {
      variables.push_back({fmt::format("{} *", c_type(array.element_type)), name_of(array), slot});
    }
  }
  std::unordered_set<std::string_view> seen;
  for (const Id id : captures.values) {
    const std::string& name = text_of(id);
    if (!literal_bits(id) && seen.insert(name).second) {
      variables.push_back({fmt::format("{} ", c_type(type_of(id))), name});
    }
  }
  return variables;
}

Printer::Variable Printer::carrier_variable(std::string_view name) const {
  const Carrier& carrier = carriers_.at(name);
  return {fmt::format("{} ", c_type(carrier.type)), carrier.name};
}

void Printer::print_loop(const Op& loop, const Body& body) {
  names_.open_scope();
  const std::string counter = names_.local(loop.name);
  block(fmt::format("for ({0} {1} = {2}; {1} < {3}; {1}++)", c_type(type_of(loop.operands[0])),
                    counter, take(loop.operands[0]).text, take(loop.operands[1]).text),
        [&] { print_iteration(loop, body, counter); });
  names_.close_scope();
}

void Printer::print_iteration(const Op& loop, const Body& body, const std::string& counter) {
  counters_.emplace_back(loop.name, counter);
  if (const auto own = arrays_by_loop_.find(loop.name);
      own != arrays_by_loop_.end() && !loop.name.empty()) {
    // The copies of an unrolled loop share a name, but not their arrays.
    std::vector<const Binding*> used;
    for (const uint32_t slot : find_captures(loop, body).slots) {
      if (binding(slot).private_to == loop.name) used.push_back(&binding(slot));
    }
    declare(used);
  }
  print_body(body);
  counters_.pop_back();
}

void Printer::print_body(const Body& body) {
  for (const Op& op : body.ops) {
    inspect(op);
    print_op(op, body);
  }
}

void Printer::print_op(const Op& op, const Body& body) {
  switch (op.kind) {
    case Kind::Literal:
      values_[op.result].expression = c_literal(body.literals[op.operands[0]]);
      break;
    case Kind::BufferLength: {
      const std::optional<uint32_t> count = binding(op.operands[0]).element_count;
      if (!count) refuse(op, "a pointer has no length, so the binding needs an element count");
      literals_[op.result] = *count;
      values_[op.result].expression = c_literal({Type::U32, *count});
      break;
    }
    case Kind::LoopIndex: {
      const auto is_named = [&](const auto& counter) { return counter.first == op.name; };
      values_[op.result].expression = {
          std::find_if(counters_.rbegin(), counters_.rend(), is_named)->second};
      break;
    }
    case Kind::LoopCarrierInit:
    case Kind::LoopCarrier:
    case Kind::LoopCarrierEnd: print_carrier(op); break;
    case Kind::LoadGlobal:
    case Kind::LoadShared:
    case Kind::LoadConstant: define(op, {element(op.operands[0], op.operands[1])}, true); break;
    case Kind::Copy:
    case Kind::BinOpKind:
    case Kind::UnOpKind:
    case Kind::Fma:
    case Kind::Select:
    case Kind::Cast:
    case Kind::Call: {
      const bool reads_state =
          std::ranges::any_of(op.operands, [&](Id id) { return values_[id].waiting; });
      define(op, compute(op), reads_state);
      break;
    }
    case Kind::StoreGlobal:
    case Kind::StoreShared: {
      const std::string cell = element(op.operands[0], op.operands[1]);
      const Expression value = take(op.operands[2]);
      settle();
      line("{} = {};", cell, value.text);
      break;
    }
    case Kind::StructuredIfThen:
    case Kind::StructuredIfThenElse: print_branch(op, body); break;
    case Kind::StructuredForLoop:
      settle(), print_loop(op, body.child_bodies[op.operands[2]]);
      break;
    case Kind::Region:
    case Kind::StructuredBlock: print_body(body.child_bodies[op.operands[0]]); break;
    case Kind::Return: line("return;"); break;
    default: settle(), print_special(op);
  }
}

void Printer::print_carrier(const Op& op) {
  Carrier& carrier = carriers_[op.name];
  if (op.kind == Kind::LoopCarrier) {
    if (carrier.writes_left > 0 || carrier.indent != indent_)
      return define(op, {carrier.name}, true);
    values_[op.result].expression = {carrier.name};  // It has its last value, so it needs no copy.
    return;
  }
  --carrier.writes_left;
  const Expression value = take(op.operands[0]);
  if (!carrier.name.empty()) return settle(), line("{} = {};", carrier.name, value.text);
  carrier.name = names_.local(op.name);
  carrier.type = type_of(op.operands[0]);
  carrier.indent = indent_;
  carriers_in_scope_.push_back(&carrier);
  line("{} {} = {};", c_type(carrier.type), carrier.name, value.text);
}

void Printer::print_branch(const Op& op, const Body& body) {
  const Expression condition = take(op.operands[0]);
  settle();
  block(fmt::format("if ({})", condition.text),
        [&] { print_body(body.child_bodies[op.operands[1]]); });
  if (op.kind == Kind::StructuredIfThenElse) {
    block("else", [&] { print_body(body.child_bodies[op.operands[2]]); });
  }
}

}  // namespace uir::emit
