#include "eval/steps.hpp"

#include "eval/handlers.hpp"

namespace uir::eval {

void Steps::add_scalar(Code& code, Id id, Place out, std::array<Place, 3> in, Address address) {
  const Instruction& instruction = code.routine[id];
  Step step{nullptr, out, in};
  if (instruction.is_copy()) return add_copy(out, in[0]);
  if (instruction.kind == Kind::Apply) return drafts_.push_back({step, &instruction});
  if (instruction.is_access()) {
    const size_t terms = address.scalars.size();
    step.run = instruction.kind == Kind::Load ? handlers::load(terms) : handlers::store(terms);
    step.address = &code.addresses.emplace_front(std::move(address));
  } else {
    step.run = instruction.kind == Kind::Check ? handlers::check() : handlers::observe();
    step.out = id;
  }
  add(step);
}

void Steps::add_copy(Place to, Place from) { add({handlers::copy(), to, {from}}); }

Body Steps::finish(Place shift) {
  // An iteration starts with what the one before ended with.
  std::optional<Place> held;
  for (const Draft& draft : drafts_) held = draft.held_after(held);
  if (held) *held -= shift;
  Body body{.held = held.value_or(0)};

  std::vector<Step>& steps = body.steps;
  steps.reserve(drafts_.size() + drafts_.size() / (Body::kRun - 1) + 1);
  Handler fused = nullptr;  // For the step before, if this one adds to it.
  for (Draft& draft : drafts_) {
    if (steps.size() % Body::kRun == Body::kRun - 1) {
      steps.push_back({handlers::stop()});
      fused = nullptr;
    }
    const bool from_last = draft.takes_first(held);
    if (fused != nullptr && from_last && draft.is_real(Op::Add)) steps.back().run = fused;
    fused = draft.is_real(Op::Mul) ? handlers::multiply_then_add(from_last) : nullptr;
    if (const Instruction* const apply = draft.apply) {
      draft.step.run = handlers::apply(apply->op, apply->from, apply->to, from_last);
    }
    held = draft.held_after(held);
    steps.push_back(draft.step);
  }
  steps.push_back({handlers::stop()});
  return body;
}

std::optional<Place> Steps::Draft::held_after(std::optional<Place> held) const {
  if (apply != nullptr) return step.out;
  return is_loop || step.out == held ? std::nullopt : held;
}

// Integers go faster through memory than through a floating-point register.
bool Steps::Draft::takes_first(std::optional<Place> held) {
  if (apply == nullptr || apply->from != DType::F32 || apply->op == Op::Where) return false;
  if (commutes(apply->op) && step.in[1] == held) std::swap(step.in[0], step.in[1]);
  return step.in[0] == held;
}

}  // namespace uir::eval
