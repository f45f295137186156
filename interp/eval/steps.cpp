#include "eval/steps.hpp"

#include "eval/handlers.hpp"

namespace uir::eval {

void Steps::add_scalar(Code& code, Id id, Place out, std::array<Place, 3> in, Address address) {
  const Instruction& instruction = code.routine[id];
  Step step{nullptr, out, in};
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

void Steps::add_copy(Place to, Place from) {
  static const Instruction kCopy = Instruction::copy(kNone);
  drafts_.push_back({{nullptr, to, {from}}, &kCopy});
}

Body Steps::finish(Place shift) {
  // An iteration starts with what the one before ended with.
  std::optional<Place> held;
  for (const Draft& draft : drafts_) held = draft.held_after(held);
  if (held) *held -= shift;
  Body body{.held = held.value_or(0)};

  body.steps.reserve(drafts_.size() + drafts_.size() / (Body::kRun - 1) + 1);
  for (Draft& draft : drafts_) {
    if (draft.apply != nullptr) draft.step.run = draft.handler(held);
    held = draft.held_after(held);
    if (body.steps.size() % Body::kRun == Body::kRun - 1) body.steps.push_back({handlers::stop()});
    body.steps.push_back(draft.step);
  }
  body.steps.push_back({handlers::stop()});
  return body;
}

std::optional<Place> Steps::Draft::held_after(std::optional<Place> held) const {
  if (apply != nullptr) return step.out;
  return is_loop ? std::nullopt : held;
}

// Integers go faster through memory than through a floating-point register.
Handler Steps::Draft::handler(std::optional<Place> held) const {
  using handlers::Forwarded;
  Forwarded forwarded = Forwarded::None;
  if (apply->from == DType::F32 && apply->op != Op::Where) {
    if (apply->operands[1] != kNone && step.in[1] == held) forwarded = Forwarded::Second;
    if (step.in[0] == held) forwarded = Forwarded::First;
  }
  return handlers::apply(apply->op, apply->from, apply->to, forwarded);
}

}  // namespace uir::eval
