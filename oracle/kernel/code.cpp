#include "kernel/code.hpp"

#include "kernel/contract.hpp"

namespace uir::kernel {
namespace {

class Assembler {
 public:
  Assembler(const Verification& facts, Code& code) : facts_(facts), code_(code) {}

  void assemble(const Kernel& kernel) {
    for (const Function& function : kernel.functions) {
      const Routine routine{&function, next(), allocate(1)};
      for (const Parameter& parameter : function.parameters) registers_[parameter.id] = allocate(1);
      assemble(function.body, {function.name});
      add(Action::Leave, {routine.way_back});
      routines_[function.name] = routine;
    }
    code_.entry = next();
    assemble(kernel.body, {});
  }

 private:
  using Action = Code::Action;

  struct Routine {
    const Function* function = nullptr;
    uint32_t start = 0;
    uint32_t way_back = 0;
  };

  uint32_t next() const { return code_.instructions.size(); }
  uint32_t allocate(uint32_t count) {
    return std::exchange(code_.registers, code_.registers + count);
  }

  uint32_t add(Action action, const std::vector<uint32_t>& operands, uint32_t result = Code::kNone,
               uint32_t target = 0) {
    Code::Instruction& made = code_.instructions.emplace_back(current_);
    made.action = action;
    made.first_operand = code_.operands.size();
    made.result = result;
    made.target = target;
    code_.operands.insert(code_.operands.end(), operands.begin(), operands.end());
    return next() - 1;
  }

  void land(uint32_t jump) { code_.instructions[jump].target = next(); }

  void assemble(const Body& body, Place place) {
    const Code::Instruction around = current_;
    current_.body = code_.bodies.size();
    code_.bodies.push_back(std::move(place));
    for (uint32_t k = 0; k < body.ops.size(); ++k) {
      current_.op = &body.ops[k];
      current_.op_index = k;
      assemble(body.ops[k], body);
    }
    current_ = around;
  }

  void assemble_child(const Body& body, uint32_t child) {
    Place place = code_.bodies[current_.body];
    place.body_path.push_back(child);
    assemble(body.child_bodies[child], std::move(place));
  }

  std::vector<uint32_t> resolve(const Op& op, const Body& body) {
    const Contract rules = contract(op);
    std::vector<uint32_t> operands = op.operands;
    current_.type = Type::Void;
    for (size_t k = 0; k < operands.size(); ++k) {
      uint32_t& operand = operands[k];
      if (rules.role(k) == kSlot) operand = facts_.bindings.at(operand);
      if (rules.role(k) == kLiteral) operand = body.literals[operand].bits;
      if (rules.role(k) != kValue) continue;
      if (current_.type == Type::Void) current_.type = facts_.types[operand];
      operand = registers_.at(operand);
    }
    for (uint32_t k = 0; k < rules.results; ++k) registers_[op.result + k] = allocate(1);
    return operands;
  }

  uint32_t carrier(const Op& op) {
    const auto [entry, is_new] = carriers_.try_emplace(op.name);
    return is_new ? entry->second = allocate(1) : entry->second;
  }

  void assemble(const Op& op, const Body& body) {
    const std::vector<uint32_t> x = resolve(op, body);
    const uint32_t result = op.result == kNoResult ? Code::kNone : registers_.at(op.result);
    switch (op.kind) {
      case Kind::Copy: add(Action::Move, x, result); break;
      case Kind::LoopCarrier: add(Action::Move, {carrier(op)}, result); break;
      case Kind::LoopCarrierInit:
      case Kind::LoopCarrierEnd: add(Action::Move, x, carrier(op)); break;
      case Kind::LoopIndex: {
        uint32_t loop = current_.loop;
        while (code_.instructions[loop].op->name != op.name) loop = code_.instructions[loop].loop;
        add(Action::Move, {code_.instructions[loop].result}, result);
        break;
      }
      case Kind::StructuredBlock:
      case Kind::Region: assemble_child(body, x[0]); break;
      case Kind::StructuredIfThen:
      case Kind::StructuredIfThenElse: assemble_branch(x, body); break;
      case Kind::StructuredForLoop: assemble_loop(x, body); break;
      case Kind::Call: assemble_call(routines_.at(op.name), x, result); break;
      default: add(Action::Execute, x, result);
    }
  }

  void assemble_branch(const std::vector<uint32_t>& x, const Body& body) {
    uint32_t jump = add(Action::JumpUnless, x);
    assemble_child(body, x[1]);
    if (x.size() > 2) {
      land(std::exchange(jump, add(Action::Jump, {})));
      assemble_child(body, x[2]);
    }
    land(jump);
  }

  void assemble_loop(const std::vector<uint32_t>& x, const Body& body) {
    const uint32_t counter = allocate(2);
    const uint32_t outer = std::exchange(current_.loop, add(Action::LoopStart, x, counter));
    const uint32_t test = add(Action::LoopTest, x, counter);
    assemble_child(body, x[2]);
    add(Action::LoopNext, {}, counter, test);
    land(test);
    current_.loop = outer;
  }

  /// No function is ever entered twice at once, so each has registers of its own and no stack.
  void assemble_call(const Routine& routine, const std::vector<uint32_t>& x, uint32_t result) {
    for (size_t k = 0; k < x.size(); ++k) {
      add(Action::Move, {x[k]}, registers_.at(routine.function->parameters[k].id));
    }
    add(Action::Enter, {}, routine.way_back, routine.start);
    add(Action::Move, {registers_.at(routine.function->result)}, result);
  }

  const Verification& facts_;
  Code& code_;
  Code::Instruction current_;
  std::unordered_map<Id, uint32_t> registers_;
  std::unordered_map<std::string_view, uint32_t> carriers_;
  std::unordered_map<std::string_view, Routine> routines_;
};

}  // namespace

Code::Code(const Kernel& kernel, const Verification& facts) {
  Assembler(facts, *this).assemble(kernel);
}

Place Code::place_of(uint32_t instruction) const {
  Place place = bodies[instructions[instruction].body];
  place.op_index = instructions[instruction].op_index;
  return place;
}

}  // namespace uir::kernel
