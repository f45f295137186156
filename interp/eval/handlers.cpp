#include "eval/handlers.hpp"

#include <algorithm>
#include <concepts>

#include "eval/machine.hpp"

namespace uir::eval::handlers {
namespace {

using Action = void(const Step& step, Bits* slots, Machine& machine);

template <Action action>
float then_next(const Step* step, Bits* slots, Machine& machine, float last) {
  action(*step, slots, machine);
  return step[1].run(step + 1, slots, machine, last);
}

// Scalars.

template <class Function, bool kFromLast>
float apply_scalar(const Step* step, Bits* slots, Machine& machine, float last) {
  const Bits a = kFromLast ? to_bits(last) : slots[step->in[0]];
  Bits result = 0;
  if constexpr (std::invocable<Function, Bits>) {
    result = Function()(a);
  } else if constexpr (std::invocable<Function, Bits, Bits>) {
    result = Function()(a, slots[step->in[1]]);
  } else {
    result = Function()(a, slots[step->in[1]], slots[step->in[2]]);
  }
  slots[step->out] = result;
  return step[1].run(step + 1, slots, machine, as_f32(result));
}

template <bool kFromLast>
float multiply_add(const Step* step, Bits* slots, Machine& machine, float last) {
  last = (kFromLast ? last : as_f32(slots[step[0].in[0]])) * as_f32(slots[step[0].in[1]]);
  slots[step[0].out] = to_bits(last);
  last += as_f32(slots[step[1].in[1]]);
  slots[step[1].out] = to_bits(last);
  return step[2].run(step + 2, slots, machine, last);
}

void copy_scalar(const Step& step, Bits* slots, Machine&) { slots[step.out] = slots[step.in[0]]; }

constexpr size_t kManyTerms = 3;

template <size_t kTerms>
[[gnu::always_inline]] inline Bits& element(const Step& step, const Bits* slots, Machine& machine) {
  const Address& address = *step.address;
  if (kTerms == kManyTerms) return machine.arrays[address.array][address.first(slots)];
  Bits at = address.constant;
  for (size_t k = 0; k < kTerms; ++k) {
    at += slots[address.scalars[k].place] * address.scalars[k].scale;
  }
  return machine.arrays[address.array][at];
}

template <size_t kTerms>
void load_scalar(const Step& step, Bits* slots, Machine& machine) {
  slots[step.out] = element<kTerms>(step, slots, machine);
}

template <size_t kTerms>
void store_scalar(const Step& step, Bits* slots, Machine& machine) {
  element<kTerms>(step, slots, machine) = slots[step.in[0]];
}

void check_scalar(const Step& step, Bits* slots, Machine& machine) {
  const Instruction& check = machine.code.routine[step.out];
  if (violates(check.op, check.from, slots[step.in[0]], slots[step.in[1]])) machine.trap(step.out);
}

void show(const Step& step, Bits*, Machine& machine) { machine.observe(step.out); }

// Vectors.

[[gnu::noinline]] const Bits* run_map(MapKernel kernel, Place out, const Step& step,
                                      Machine& machine) {
  const std::array operands{machine.operand(step.in[0]), machine.operand(step.in[1]),
                            machine.operand(step.in[2])};
  Bits* const result = machine.overwrite(out);
  kernel(result, operands.data(), machine.lanes);
  return result;
}

void map_lanes(const Step& step, Bits*, Machine& machine) {
  run_map(step.map, step.out, step, machine);
}

[[gnu::noinline]] void run_chain(const Step& step, Bits*, Machine& machine) {
  std::array<Operand, kLongestChain + 1> operands;
  Operand* operand = operands.data();
  for (const Place place : step.chain->operands) {
    *operand++ = place == ChainCode::kItself ? Operand{} : machine.operand(place);
  }
  machine.kernels.chain(machine.overwrite(step.out), step.chain->links, operands.data(),
                        machine.lanes);
}

void check_each_lane(const Step& step, Bits*, Machine& machine) {
  const Bits* const violations = run_map(step.map, kScratch, step, machine);
  if (machine.kernels.any(0, violations, nullptr, machine.lanes) != 0) machine.trap(step.out);
}

void ramp(const Step& step, Bits* slots, Machine& machine) {
  machine.kernels.ramp(machine.overwrite(step.out), slots[step.in[0]], 1, machine.lanes);
}

const Bits* indices(const Address& address, Machine& machine) {
  if (address.stride == 0 && address.vectors.size() == 1 && address.vectors[0].scale == 1) {
    return machine.vector(address.vectors[0].place);
  }
  Bits* const index = machine.overwrite(kScratch);
  machine.kernels.ramp(index, 0, address.stride, machine.lanes);
  for (const Address::Term term : address.vectors) {
    machine.kernels.add_scaled(index, machine.vector(term.place), term.scale, machine.lanes);
  }
  return index;
}

template <bool kInPlace>
[[gnu::always_inline]] inline void load_strided(const Step& step, Bits first, int64_t stride,
                                                Machine& machine) {
  const Bits* const start = machine.arrays[step.address->array] + first;
  if (kInPlace && stride == 1 && first + machine.lanes + kSlack <= step.address->array_size) {
    machine.point(step.out, start);
  } else {
    machine.kernels.load(machine.overwrite(step.out), start, stride, machine.lanes);
  }
}

template <bool kInPlace>
void load_vector(const Step& step, Bits* slots, Machine& machine) {
  load_strided<kInPlace>(step, step.address->first(slots), step.address->stride, machine);
}

// In most batches a clamped or wrapped counter is still a ramp, and the load has a stride.
template <bool kInPlace>
void gather_vector(const Step& step, Bits* slots, Machine& machine) {
  const Address& address = *step.address;
  const Bits first = address.first(slots);
  Bits offset = 0;
  Bits stride = address.stride;
  const auto adds_a_ramp = [&](Address::Term term) {
    const Bits* const lanes = machine.vector(term.place);
    offset += lanes[0] * term.scale;
    stride += (lanes[1] - lanes[0]) * term.scale;
    return machine.kernels.is_ramp(lanes, lanes[1] - lanes[0], machine.lanes);
  };
  if (address.array_size <= INT32_MAX && std::ranges::all_of(address.vectors, adds_a_ramp)) {
    return load_strided<kInPlace>(step, first + offset, as_i32(stride), machine);
  }
  const Bits* const index = indices(address, machine);
  machine.kernels.gather(machine.overwrite(step.out), machine.arrays[address.array], first, index,
                         machine.lanes);
}

void store_vector(const Step& step, Bits* slots, Machine& machine) {
  const Address& address = *step.address;
  Bits* const array = machine.arrays[address.array];
  const Bits first = address.first(slots);
  const Bits* const lanes = machine.vector(step.in[0]);
  if (address.vectors.empty()) {
    machine.kernels.store(array + first, address.stride, lanes, machine.lanes);
  } else {
    machine.kernels.scatter(array, first, indices(address, machine), lanes, machine.lanes);
  }
}

void fold_lanes(const Step& step, Bits* slots, Machine& machine) {
  const Bits* const lanes = machine.vector(step.in[0]);
  Bits* const running = step.in[1] == 0 ? nullptr : machine.overwrite(step.in[1]);
  slots[step.out] = step.fold(slots[step.out], lanes, running, machine.lanes);
}

void set_word(const Step& step, Bits* slots, Machine& machine) {
  machine.register_words()[step.out] = slots[step.in[0]];
}

void take_last(const Step& step, Bits* slots, Machine& machine) {
  slots[step.out] = machine.vector(step.in[0])[machine.lanes - 1];
}

// Loops.

void run_carried_part(const Body& body, Machine& machine) {
  if (body.steps.size() == 1) return;
  Bits* slots = machine.register_words();
  float last = as_f32(slots[body.held]);
  for (Bits* const end = slots + machine.lanes; slots != end; ++slots) {
    last = machine.run(body, slots, last);
  }
}

template <Mode kMode>
void iterate(const LoopCode& loop, int64_t begin, int64_t end, Machine& machine) {
  Bits* const slots = machine.slots.data();
  Bits& counter = slots[loop.id];
  if constexpr (kMode == Mode::Serial) {
    float last = as_f32(slots[loop.body.held]);
    for (int64_t count = begin; count < end; ++count) {
      counter = count;
      last = machine.run(loop.body, slots, last);
    }
    return;
  }
  const int64_t width = machine.code.routine[loop.id].width;
  for (int64_t first = begin; first < end; first += width) {
    machine.lanes = std::min(width, end - first);
    counter = first;
    machine.run(loop.body, slots, as_f32(slots[loop.body.held]));
    if constexpr (kMode == Mode::Scan) {
      run_carried_part(loop.carried, machine);
      machine.run(loop.later, slots, 0);
    }
  }
  counter = end - 1;
}

template <Mode kMode>
void run_loop(const Step& step, Bits* slots, Machine& machine) {
  const Routine& routine = machine.code.routine;
  const Instruction& loop = routine[step.loop->id];
  int64_t count = loop.number;
  if (loop.has_dynamic_bound()) {
    count = std::max(as_i32(slots[step.in[0]]), 0);
    machine.budget.spend(saturating_multiply(count, step.loop->steps_per_iteration));
  }
  iterate<kMode>(*step.loop, 0, count, machine);
}

template <Mode kMode>
void run_on_threads(const Step& step, Bits*, Machine& machine) {
  constexpr int64_t kTasksForEachThread = 8;
  const Id id = step.loop->id;
  const Instruction& loop = machine.code.routine[id];
  const int64_t chunk =
      ceiling_quotient(loop.number, kTasksForEachThread * loop.threads * loop.width) * loop.width;
  const int64_t tasks = ceiling_quotient(loop.number, chunk);

  machine.share(id, tasks, [&](Machine& worker, int64_t task) {
    iterate<kMode>(*step.loop, task * chunk, std::min((task + 1) * chunk, loop.number), worker);
    // What follows the loop sees the values of its last iteration.
    if (task == tasks - 1) std::ranges::copy(worker.slots, machine.slots.begin());
  });
}

void run_product(const Step& step, Bits* slots, Machine& machine) {
  const ProductCode& code = *step.product;
  const auto matrix = [&](size_t which) {
    return Matrix{machine.arrays[code.origins[which].array], code.origins[which].first(slots)};
  };
  accumulate(code.product, matrix(0), matrix(1), matrix(2), machine.code.isa, machine.crew,
             code.threads);
}

}  // namespace

Handler stop() {
  return [](const Step*, Bits*, Machine&, float last) { return last; };
}

Handler apply(Op op, DType from, DType to, bool from_last) {
  return with_arithmetic(op, from, to, [&]<class F>(F) -> Handler {
    return from_last ? apply_scalar<F, true> : apply_scalar<F, false>;
  });
}

Handler multiply_then_add(bool from_last) {
  return from_last ? multiply_add<true> : multiply_add<false>;
}

Handler load(size_t terms) {
  constexpr std::array kByTerms{then_next<load_scalar<0>>, then_next<load_scalar<1>>,
                                then_next<load_scalar<2>>, then_next<load_scalar<kManyTerms>>};
  return kByTerms[std::min(terms, kManyTerms)];
}

Handler store(size_t terms) {
  constexpr std::array kByTerms{then_next<store_scalar<0>>, then_next<store_scalar<1>>,
                                then_next<store_scalar<2>>, then_next<store_scalar<kManyTerms>>};
  return kByTerms[std::min(terms, kManyTerms)];
}

Handler copy() { return then_next<copy_scalar>; }
Handler check() { return then_next<check_scalar>; }
Handler observe() { return then_next<show>; }
Handler map() { return then_next<map_lanes>; }
Handler count_lanes() { return then_next<ramp>; }
Handler store_lanes() { return then_next<store_vector>; }
Handler check_lanes() { return then_next<check_each_lane>; }
Handler fold() { return then_next<fold_lanes>; }
Handler chain() { return then_next<run_chain>; }
Handler start_carry() { return then_next<set_word>; }
Handler last_lane() { return then_next<take_last>; }
Handler contract() { return then_next<run_product>; }

Handler load_lanes(const Address& address, bool in_place) {
  if (!address.vectors.empty()) {
    return in_place ? then_next<gather_vector<true>> : then_next<gather_vector<false>>;
  }
  return in_place ? then_next<load_vector<true>> : then_next<load_vector<false>>;
}

Handler loop(Mode mode, bool is_threaded) {
  if (mode == Mode::Scan) return then_next<run_loop<Mode::Scan>>;
  if (mode == Mode::Lanes) {
    return is_threaded ? then_next<run_on_threads<Mode::Lanes>> : then_next<run_loop<Mode::Lanes>>;
  }
  return is_threaded ? then_next<run_on_threads<Mode::Serial>> : then_next<run_loop<Mode::Serial>>;
}

}  // namespace uir::eval::handlers
