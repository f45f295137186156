#include "emit/nests.hpp"

#include <algorithm>

#include "kernel/contract.hpp"

namespace uir::emit {
namespace {

constexpr size_t kMostTopLevelLoops = 8;
/// More, because a call inside a loop costs time on every iteration.
constexpr size_t kMostInnerLoops = 12;
constexpr size_t kFewestNests = 3;
/// C promises no more than 127.
constexpr size_t kMostParameters = 120;

constexpr int32_t kFarOffset = 256;
constexpr size_t kMostOffsets = 4;

}  // namespace

NestPrinter::NestPrinter(const kernel::Kernel& kernel, Language language)
    : Printer(kernel, language) {
  choose_nests(kernel.body, kMostTopLevelLoops);
}

size_t NestPrinter::choose_nests(const Body& body, size_t most_loops) {
  size_t loops = 0;
  std::vector<const Op*> nests;
  for (const Op& op : body.ops) {
    for_each_operand(op, kernel::kChild, [&](uint32_t child) {
      loops += choose_nests(body.child_bodies[child], kMostInnerLoops);
    });
    if (op.kind == Kind::StructuredForLoop) nests.push_back(&op);
  }
  loops += nests.size();
  if (loops > most_loops && nests.size() >= kFewestNests) nests_.insert(nests.begin(), nests.end());
  return loops;
}

/// A function that holds other functions' calls, or declares arrays, is too particular to share.
bool NestPrinter::is_shareable(const Body& body, const Captures& captures) const {
  bool plain = std::ranges::all_of(captures.slots,
                                   [&](uint32_t slot) { return binding(slot).private_to.empty(); });
  for_each_op(body, [&](const Op& op, const Body&) {
    plain &=
        op.axis == kernel::Axis::Loop && !nests_.contains(&op) && op.kind != Kind::BufferLength;
  });
  return plain;
}

std::vector<Id> NestPrinter::find_offsets(const Body& body) const {
  std::vector<Id> offsets;
  std::unordered_set<Id> otherwise_used;
  for_each_op(body, [&](const Op& op, const Body&) {
    const bool moves = op.kind == Kind::BinOpKind && op.bin_op == kernel::BinOp::Add && op.in_range;
    if (op.kind == Kind::Literal) otherwise_used.insert(op.result);
    for_each_operand(op, kernel::kValue, [&](Id id) {
      if (!moves || static_cast<int32_t>(literal_bits(id).value_or(0)) < kFarOffset) {
        otherwise_used.insert(id);
      } else if (offsets.size() <= kMostOffsets && std::ranges::count(offsets, id) == 0) {
        offsets.push_back(id);
      }
    });
  });
  if (offsets.size() > kMostOffsets) return {};
  std::erase_if(offsets, [&](Id id) { return otherwise_used.contains(id); });
  return offsets;
}

std::string NestPrinter::fingerprint(const Op& loop, const Body& body,
                                     const std::vector<Variable>& variables,
                                     const std::vector<Id>& offsets) const {
  std::string key;
  const auto add = [&](auto... words) { ((key += fmt::to_string(words), key += ' '), ...); };
  for (const Variable& variable : variables) add(variable.type);
  // Results, counters and carriers go by the order in which they appear.
  std::unordered_map<Id, size_t> results;
  std::unordered_map<std::string_view, size_t> names;
  const auto add_value = [&](Id id) {
    if (const auto offset = std::ranges::find(offsets, id); offset != offsets.end())
      return add('o', offset - offsets.begin());
    if (const auto bits = literal_bits(id)) return add('l', c_type(type_of(id)), *bits);
    if (const auto result = results.find(id); result != results.end())
      return add('r', result->second);
    add('v', std::ranges::find(variables, text_of(id), &Variable::name) - variables.begin());
  };
  const std::function<void(const Op&, const Body*)> add_op = [&](const Op& op,
                                                                 const Body* children) {
    // Through a pointer, all classes of memory look alike.
    const Kind kind = is_load(op.kind)    ? Kind::LoadGlobal
                      : is_store(op.kind) ? Kind::StoreGlobal
                                          : op.kind;
    add(static_cast<int>(kind), static_cast<int>(op.bin_op), static_cast<int>(op.un_op),
        static_cast<int>(op.target), op.in_range);
    add(op.kind == Kind::Call
            ? op.name
            : fmt::to_string(names.try_emplace(op.name, names.size()).first->second));
    for_each_operand(op, kernel::kValue, add_value);
    for_each_operand(op, kernel::kNumber, add);
    for_each_operand(op, kernel::kSlot, [&](uint32_t slot) {
      add(std::ranges::find(variables, slot, &Variable::slot) - variables.begin(),
          binding(slot).embedded ? slot : 0);
    });
    if (op.result != kernel::kNoResult) results.emplace(op.result, results.size());
    for_each_operand(op, kernel::kChild, [&](uint32_t index) {
      const Body& child = &op == &loop ? body : children[index];
      for (const Op& inner : child.ops) add_op(inner, child.child_bodies.data());
      add('}');
    });
  };
  add_op(loop, nullptr);
  return key;
}

void NestPrinter::print_loop(const Op& loop, const Body& body) {
  if (!nests_.contains(&loop)) return Printer::print_loop(loop, body);
  Captures captures = find_captures(loop, body);
  if (!captures.separable || captures.carriers.size() > 1) return Printer::print_loop(loop, body);
  captures.values.insert(captures.values.end(), {loop.operands[0], loop.operands[1]});
  std::vector<Variable> variables = captured(loop, captures);
  if (variables.size() > kMostParameters) return Printer::print_loop(loop, body);
  // A carrier goes in as an argument, and comes back as the result.
  const bool carries = !captures.carriers.empty();
  const Variable carrier =
      carries ? carrier_variable(*captures.carriers.begin()) : Variable{"void "};
  if (carries && std::ranges::count(variables, carrier.name, &Variable::name) == 0)
    variables.push_back(carrier);

  const bool shareable = is_shareable(body, captures);
  std::vector<Id> offsets = shareable ? find_offsets(body) : std::vector<Id>{};
  std::erase(offsets, loop.operands[0]);
  std::erase(offsets, loop.operands[1]);
  std::string own;
  std::string& function =
      shareable ? shared_functions_[fingerprint(loop, body, variables, offsets)] : own;
  if (function.empty()) {
    const std::string result = captures.written_slots.empty()
                                   ? carrier.name
                                   : name_of(binding(*captures.written_slots.begin()));
    function = names_.global("compute_" + result);
    at_file_scope(
        [&] { print_nest(loop, body, carrier.type + function, variables, offsets, carrier.name); });
  }
  std::vector<std::string_view> arguments;
  arguments.reserve(variables.size() + offsets.size());
  for (const Variable& variable : variables) arguments.emplace_back(variable.name);
  for (const Id id : offsets) arguments.emplace_back(text_of(id));
  line("{}{}{}({});", carrier.name, carries ? " = " : "", function, fmt::join(arguments, ", "));
}

void NestPrinter::print_nest(const Op& loop, const Body& body, std::string_view head,
                             const std::vector<Variable>& variables, const std::vector<Id>& offsets,
                             std::string_view returned) {
  names_.open_scope();
  std::vector<std::string> parameters;
  parameters.reserve(variables.size() + offsets.size());
  for (const auto& [type, name, slot] : variables) {
    parameters.push_back(fmt::format("{}{}{}", type, slot == kNoSlot ? "" : "restrict ", name));
  }
  std::vector<Expression> literals;
  for (const Id id : offsets) {
    literals.push_back(respell(id, {names_.local("offset")}));
    parameters.push_back(fmt::format("{} {}", c_type(type_of(id)), text_of(id)));
  }
  if (parameters.empty()) parameters.emplace_back("void");
  block(fmt::format("__attribute__((noinline)) static {}({})", head, fmt::join(parameters, ", ")),
        [&] {
          Printer::print_loop(loop, body);
          if (!returned.empty()) line("return {};", returned);
        });
  for (size_t k = 0; k < offsets.size(); ++k) respell(offsets[k], std::move(literals[k]));
  names_.close_scope();
}

}  // namespace uir::emit
