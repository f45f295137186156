#include <algorithm>
#include <map>
#include <set>

#include "eval/code.hpp"
#include "eval/contraction.hpp"
#include "eval/handlers.hpp"
#include "eval/places.hpp"
#include "eval/steps.hpp"

namespace uir::eval {
namespace {

class Assembler {
 public:
  explicit Assembler(Code& code) : code_(code), routine_(code.routine), places_(code.routine) {
    code_.copies.assign(routine_.arrays.size(), 1);
    code_.registers = places_.registers;
    routine_.walk(Routine::kRoot, [&](Id id) {
      if (!routine_[id].is_batched()) return;
      code_.register_words = std::max(code_.register_words, routine_[id].width + kSlack);
    });
  }

  Body body_of(Id loop) {
    Steps steps;
    add_phase(steps, loop, Phase::Ahead);
    set_carries(steps, loop, 1);
    return steps.finish();
  }

 private:
  void add_phase(Steps& steps, Id loop, Phase phase) {
    if (loop == batch_ && phase == Phase::Ahead && places_.vector[loop] != 0) {
      steps.add({handlers::count_lanes(), places_.vector[loop], {loop}});
    }
    for (const Id id : routine_[loop].body) {
      const Instruction& instruction = routine_[id];
      if (phase_of(instruction.role) != phase || instruction.kind == Kind::Carry) continue;
      if (instruction.kind == Kind::Loop) {
        add_loop(steps, id);
      } else if (instruction.role == Role::Folded) {
        add_fold(steps, id);
      } else if (instruction.role == Role::Uniform) {
        steps.add_scalar(code_, id, place_of(id), inputs_of(instruction), address_of(instruction));
      } else if (!instruction.is_link) {
        add_vector(steps, id);
      }
    }
  }

  bool varies(Id value) const {
    return batch_ != kNone && routine_.role_in(batch_, value) != Role::Uniform;
  }

  Place place_of(Id value) const {
    if (value == kNone) return 0;
    return varies(value) ? places_.vector[value] : places_.slot[value];
  }

  std::array<Place, 3> inputs_of(const Instruction& instruction) const {
    const auto& operands = instruction.operands;
    return {place_of(operands[0]), place_of(operands[1]), place_of(operands[2])};
  }

  void add_vector(Steps& steps, Id id) {
    const Instruction& instruction = routine_[id];
    Step step{nullptr, place_of(id), inputs_of(instruction)};
    if (instruction.is_access())
      step.address = &code_.addresses.emplace_front(address_of(instruction));
    if (instruction.kind == Kind::Apply && link_for(instruction.op, instruction.to)) {
      step.run = handlers::chain();
      step.chain = &code_.chains.emplace_front(chain_ending_in(id));
    } else if (instruction.kind == Kind::Apply) {
      step.run = handlers::map();
      step.map = map_kernel(code_.isa, instruction.op, instruction.from, instruction.to);
    } else if (instruction.kind == Kind::Check) {
      step = {handlers::check_lanes(), id, step.in};
      step.map = violation_kernel(code_.isa, instruction.op, instruction.from);
    } else if (instruction.kind == Kind::Load) {
      step.run = handlers::load_lanes(
          *step.address, !written_.contains(instruction.array) && !read_by_lane_.contains(id));
    } else {
      step.run = handlers::store_lanes();
      if (step.in[0] < kRegister) copy(steps, kSpread, std::exchange(step.in[0], kSpread));
    }
    steps.add(step);
    keep_last_lane(steps, id);
  }

  void keep_last_lane(Steps& steps, Id id) const {
    if (places_.escapes[id]) steps.add({handlers::last_lane(), places_.slot[id], {place_of(id)}});
  }

  ChainCode chain_ending_in(Id last) const {
    const std::vector<Id> ids = routine_.chain_ending_in(last);
    ChainCode chain{{}, {place_of(routine_[ids.front()].operands[0])}};
    for (const Id id : ids) {
      const Instruction& link = routine_[id];
      const bool squares = link.operands[0] == link.operands[1];
      chain.links.push_back(link_for(link.op, link.to).value_or(Link::Add));
      chain.operands.push_back(squares ? ChainCode::kItself : place_of(link.operands[1]));
    }
    return chain;
  }

  void add_fold(Steps& steps, Id id) {
    const Instruction& update = routine_[id];
    if (read_later_.contains(id)) places_.vector[id] = spare_register();
    Step step{
        handlers::fold(), places_.slot[id], {place_of(update.operands[1]), places_.vector[id]}};
    step.fold = fold_kernel(code_.isa, update.op, update.to);
    steps.add(step);
  }

  void add_loop(Steps& steps, Id id) {
    const Instruction& loop = routine_[id];
    if (loop.mode == Mode::Contraction) return add_product(steps, id);
    set_carries(steps, id, 0);
    Step step{handlers::loop(loop.mode, loop.threads > 1), 0, inputs_of(loop)};
    LoopCode& code = code_.loops.emplace_front(LoopCode{id});
    step.loop = &code;
    steps.add_loop(step);
    if (loop.has_dynamic_bound()) code.steps_per_iteration = routine_.steps_per_iteration(id);

    if (loop.is_batched()) open_batch(id);
    if (loop.mode == Mode::Scan) {
      assemble_scan(code);
    } else {
      code.body = body_of(id);
    }
    if (loop.is_batched()) batch_ = kNone;
  }

  void open_batch(Id loop) {
    batch_ = loop;
    next_spare_ = places_.registers;
    written_ = read_by_lane_ = read_later_ = {};
    routine_.walk(loop, [&](Id id) {
      const Instruction& instruction = routine_[id];
      if (instruction.kind == Kind::Store) written_.insert(instruction.array);
      Instruction::for_each_input(instruction, [&](Id input) {
        if (instruction.role == Role::Carried) read_by_lane_.insert(input);
        if (instruction.role == Role::Later) read_later_.insert(input);
      });
    });
  }

  /// One that no other value of the current batch has.
  Place spare_register() {
    code_.registers = std::max(code_.registers, next_spare_ + 1);
    return kRegister + next_spare_++;
  }

  // In the carried part every value is a vector, read and written at the current lane. A Carry is
  // the vector of its next values, read one lane back, so it costs no step.
  void assemble_scan(LoopCode& code) {
    Steps ahead;
    Steps carried;
    Steps later;
    add_phase(ahead, batch_, Phase::Ahead);

    std::map<Id, Place> words;
    const auto first_word = [&](Place place) { return (place - kRegister) * code_.register_words; };
    const auto word_of = [&](Id value) -> Place {
      if (value == kNone) return 0;
      if (const auto found = words.find(value); found != words.end()) return found->second;
      const Role role = routine_.role_in(batch_, value);
      const Place place = role == Role::Varying ? places_.vector[value] : spare_register();
      if (role == Role::Uniform) copy(ahead, place, places_.slot[value]);
      if (role == Role::Carried) places_.vector[value] = place;
      return words[value] = first_word(place);
    };

    std::vector<std::pair<Place, Id>> to_copy;
    for (const Id id : routine_[batch_].body) {
      const Instruction& instruction = routine_[id];
      if (instruction.role != Role::Carried) continue;
      if (instruction.kind == Kind::Carry) {
        const Id next = instruction.operands[1];
        const bool shares =
            routine_.role_in(batch_, next) == Role::Carried && !words.contains(next);
        const Place values = spare_register();
        if (shares) {
          places_.vector[next] = values;
          words[next] = first_word(values);
        } else {
          to_copy.emplace_back(first_word(values), next);
        }
        ahead.add({handlers::start_carry(), words[id] = first_word(values) - 1, {id}});
        later.add({handlers::last_lane(), id, {values}});
        continue;
      }
      const auto& operands = instruction.operands;
      Address address{instruction.array, Bits(instruction.address.constant)};
      for (const Affine::Term& term : instruction.address.terms) {
        address.scalars.push_back({word_of(term.value), Bits(term.scale)});
      }
      carried.add_scalar(code_, id, word_of(id),
                         {word_of(operands[0]), word_of(operands[1]), word_of(operands[2])},
                         std::move(address));
      keep_last_lane(later, id);
    }
    for (const auto& [to, next] : to_copy) carried.add_copy(to, word_of(next));

    add_phase(later, batch_, Phase::Later);
    code.body = ahead.finish();
    code.carried = carried.finish(1);
    code.later = later.finish();
  }

  /// To their first values or, with `which` = 1, their next.
  void set_carries(Steps& steps, Id loop, size_t which) const {
    for (const Id id : routine_[loop].body) {
      if (routine_[id].kind != Kind::Carry) return;
      copy(steps, place_of(id), place_of(routine_[id].operands[which]));
    }
  }

  void copy(Steps& steps, Place to, Place from) const {
    if (to == from) return;
    if (to < kRegister) return steps.add_copy(to, from);
    Step step{handlers::map(), to, {from}};
    step.map = map_kernel(code_.isa, Op::Detach, DType::I32, DType::I32);
    steps.add(step);
  }

  Address address_of(const Instruction& access) {
    if (!access.is_access()) return {};
    const bool has_copies = batch_ != kNone && routine_[batch_].mode == Mode::Lanes &&
                            routine_.is_private(access.array, batch_);
    const int64_t spacing = has_copies ? code_.copies[access.array] = routine_[batch_].width : 1;
    Address address{access.array, Bits(access.address.constant * spacing),
                    size_t(routine_.arrays[access.array].size)};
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
    const Contraction found = match_contraction(routine_, loop).value();
    // The nest's own counters never leave 0.
    Step step{handlers::contract()};
    step.product = &code_.products.emplace_front(
        ProductCode{product_of(routine_, found),
                    {address_of(routine_[found.a]), address_of(routine_[found.b]),
                     address_of(routine_[found.c])},
                    routine_[loop].threads});
    steps.add(step);
  }

  Code& code_;
  const Routine& routine_;
  Places places_;

  // The loop whose lanes the current steps run on, and what is known of it.
  Id batch_ = kNone;
  uint32_t next_spare_ = 0;
  std::set<ArrayId> written_;
  std::set<Id> read_by_lane_;
  std::set<Id> read_later_;
};

}  // namespace

Code assemble(const Routine& routine, Isa isa) {
  Code code{routine, isa};
  code.body = Assembler(code).body_of(Routine::kRoot);
  return code;
}

}  // namespace uir::eval
