#include <algorithm>
#include <set>

#include "eval/code.hpp"
#include "eval/contraction.hpp"
#include "eval/handlers.hpp"
#include "eval/places.hpp"

namespace uir::eval {
namespace {

/// The steps of a body, as they are added.
class Steps {
 public:
  void add(const Step& step) { drafts_.push_back({step}); }
  void add_apply(const Instruction& apply, Place out, std::array<Place, 3> in) {
    drafts_.push_back({{nullptr, out, in}, &apply});
  }
  /// For a step that may change any slot.
  void add_loop(const Step& step) { drafts_.push_back({step, nullptr, true}); }

  Body finish() {
    Body body;
    // The body starts with what it ended with.
    std::optional<Place> held;
    for (const Draft& draft : drafts_) held = held_after(draft, held);
    body.held = held.value_or(0);
    body.steps.reserve(drafts_.size() + drafts_.size() / (Body::kRun - 1) + 1);
    for (Draft& draft : drafts_) {
      if (draft.apply != nullptr) draft.step.run = handler_for(draft, held);
      held = held_after(draft, held);
      if (body.steps.size() % Body::kRun == Body::kRun - 1)
        body.steps.push_back({handlers::stop()});
      body.steps.push_back(draft.step);
    }
    body.steps.push_back({handlers::stop()});
    return body;
  }

 private:
  struct Draft {
    Step step;
    const Instruction* apply = nullptr;
    bool is_loop = false;
  };

  static std::optional<Place> held_after(const Draft& draft, std::optional<Place> held) {
    if (draft.apply != nullptr) return draft.step.out;
    return draft.is_loop ? std::nullopt : held;
  }

  // Integers go faster through memory than through a floating-point register.
  static Handler handler_for(const Draft& draft, std::optional<Place> held) {
    using handlers::Forwarded;
    const Instruction& apply = *draft.apply;
    Forwarded forwarded = Forwarded::None;
    if (apply.from == DType::F32 && apply.op != Op::Where) {
      if (apply.operands[1] != kNone && draft.step.in[1] == held) forwarded = Forwarded::Second;
      if (draft.step.in[0] == held) forwarded = Forwarded::First;
    }
    return handlers::apply(apply.op, apply.from, apply.to, forwarded);
  }

  std::vector<Draft> drafts_;
};

class Assembler {
 public:
  explicit Assembler(Code& code) : code_(code), routine_(code.routine), places_(code.routine) {
    code_.copies.assign(routine_.arrays.size(), 1);
    code_.registers = places_.registers;
  }

  Body body_of(Id loop) {
    Steps steps;
    if (loop == batch_ && places_.vector[loop] != 0) {
      steps.add({handlers::count_lanes(), places_.vector[loop], {loop}});
    }
    for (const Id id : routine_[loop].body) {
      if (routine_[id].role != Role::Carried) add(steps, id);
    }
    if (routine_[loop].mode != Mode::Scan) set_carries(steps, loop, 1);
    return steps.finish();
  }

 private:
  Body carried_part_of(Id loop) {
    Steps steps;
    batch_ = kNone;
    std::set<Id> taken;
    const auto take = [&](Id input) {
      if (routine_[input].loop != loop || routine_[input].role != Role::Varying) return;
      if (!taken.insert(input).second) return;
      steps.add({handlers::current_lane(), places_.slot[input], {places_.vector[input]}});
    };
    for (const Id id : routine_[loop].body) {
      if (routine_[id].role != Role::Carried) continue;
      Instruction::for_each_input(routine_[id], take);
      add(steps, id);
    }
    set_carries(steps, loop, 1);
    return steps.finish();
  }

  bool varies(Id value) const {
    return batch_ != kNone && routine_.role_in(batch_, value) == Role::Varying;
  }

  Place place_of(Id value) const {
    if (value == kNone) return 0;
    return varies(value) ? places_.vector[value] : places_.slot[value];
  }

  std::array<Place, 3> inputs_of(const Instruction& instruction) const {
    const auto& operands = instruction.operands;
    return {place_of(operands[0]), place_of(operands[1]), place_of(operands[2])};
  }

  void add(Steps& steps, Id id) {
    const Instruction& instruction = routine_[id];
    if (instruction.kind == Kind::Carry) return;
    if (instruction.kind == Kind::Loop) return add_loop(steps, id);
    if (instruction.role == Role::Folded) {
      Step step{handlers::fold(), places_.slot[id], {place_of(instruction.operands[1])}};
      step.fold = fold_kernel(code_.isa, instruction.op, instruction.to);
      return steps.add(step);
    }
    return varies(id) ? add_vector(steps, id) : add_scalar(steps, id);
  }

  void add_scalar(Steps& steps, Id id) {
    const Instruction& instruction = routine_[id];
    Step step{nullptr, place_of(id), inputs_of(instruction)};
    if (instruction.kind == Kind::Apply) return steps.add_apply(instruction, step.out, step.in);
    if (instruction.is_access()) {
      step.address = &code_.addresses.emplace_front(address_of(instruction));
      const size_t terms = step.address->scalars.size();
      step.run = instruction.kind == Kind::Load ? handlers::load(terms) : handlers::store(terms);
    } else {
      step.run = instruction.kind == Kind::Check ? handlers::check() : handlers::observe();
    }
    steps.add(step);
  }

  void add_vector(Steps& steps, Id id) {
    const Instruction& instruction = routine_[id];
    Step step{nullptr, place_of(id), inputs_of(instruction)};
    if (instruction.is_access())
      step.address = &code_.addresses.emplace_front(address_of(instruction));
    if (instruction.kind == Kind::Apply) {
      step.run = handlers::map();
      step.map = map_kernel(code_.isa, instruction.op, instruction.from, instruction.to);
    } else if (instruction.kind == Kind::Check) {
      step = {handlers::check_lanes(), id, step.in};
      step.map = violation_kernel(code_.isa, instruction.op, instruction.from);
    } else if (instruction.kind == Kind::Load) {
      step.run = handlers::load_lanes(!routine_.arrays[instruction.array].written);
    } else {
      step.run = handlers::store_lanes();
      if (step.in[0] < kRegister) copy(steps, kSpread, std::exchange(step.in[0], kSpread));
    }
    steps.add(step);
    if (places_.escapes[id]) steps.add({handlers::last_lane(), places_.slot[id], {step.out}});
  }

  void add_loop(Steps& steps, Id id) {
    const Instruction& loop = routine_[id];
    if (loop.mode == Mode::Contraction) return add_product(steps, id);
    set_carries(steps, id, 0);
    Step step{handlers::loop(loop.mode, loop.threads > 1), 0, inputs_of(loop)};
    LoopCode& code = code_.loops.emplace_front(LoopCode{id});
    step.loop = &code;
    if (loop.has_dynamic_bound()) code.steps_per_iteration = routine_.steps_per_iteration(id);

    const Id outer_batch = std::exchange(batch_, loop.is_batched() ? id : batch_);
    if (loop.is_batched()) code_.width = std::max(code_.width, loop.width);
    code.body = body_of(id);
    if (loop.mode == Mode::Scan) code.carried = carried_part_of(id);
    batch_ = outer_batch;
    steps.add_loop(step);
  }

  /// To their first values or, with `which` = 1, their next.
  void set_carries(Steps& steps, Id loop, size_t which) {
    for (const Id id : routine_[loop].body) {
      if (routine_[id].kind != Kind::Carry) return;
      copy(steps, place_of(id), place_of(routine_[id].operands[which]));
    }
  }

  void copy(Steps& steps, Place to, Place from) const {
    static const Instruction kCopy{.kind = Kind::Apply, .op = Op::Detach};
    if (to == from) return;
    if (to < kRegister) return steps.add_apply(kCopy, to, {from});
    Step step{handlers::map(), to, {from}};
    step.map = map_kernel(code_.isa, kCopy.op, kCopy.from, kCopy.to);
    steps.add(step);
  }

  Address address_of(const Instruction& access) {
    const bool has_copies = batch_ != kNone && routine_[batch_].mode == Mode::Lanes &&
                            routine_.is_private(access.array, batch_);
    const int64_t spacing = has_copies ? code_.copies[access.array] = routine_[batch_].width : 1;
    Address address{access.array, Bits(access.address.constant * spacing)};
    address.stride = has_copies ? 1 : 0;
    for (const Affine::Term& term : access.address.terms) {
      const Bits scale = term.scale * spacing;
      if (term.value == batch_) address.stride += term.scale * spacing;
      if (term.value != batch_ && varies(term.value)) {
        address.vectors.push_back({places_.vector[term.value], scale});
      } else {
        address.scalars.push_back({places_.slot[term.value], scale});
      }
    }
    return address;
  }

  void add_product(Steps& steps, Id loop) {
    const std::optional<Contraction> found = match_contraction(routine_, loop);
    ProductCode& code = code_.products.emplace_front();
    code.product = product_of(routine_, found.value());
    code.threads = routine_[loop].threads;
    // The nest's own counters never leave 0.
    code.origins = {address_of(routine_[found->a]), address_of(routine_[found->b]),
                    address_of(routine_[found->c])};
    Step step{handlers::contract()};
    step.product = &code;
    steps.add(step);
  }

  Code& code_;
  const Routine& routine_;
  Places places_;
  Id batch_ = kNone;  ///< The loop whose lanes the current steps run on.
};

}  // namespace

Code assemble(const Routine& routine, Isa isa) {
  Code code{routine, isa};
  code.body = Assembler(code).body_of(Routine::kRoot);
  return code;
}

}  // namespace uir::eval
