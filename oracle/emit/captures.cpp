#include "emit/captures.hpp"

#include <unordered_set>

#include "kernel/contract.hpp"

namespace uir::emit {

Captures find_captures(const kernel::Op& loop, const kernel::Body& body) {
  using kernel::Kind;
  std::unordered_set<kernel::Id> known;
  std::unordered_set<std::string_view> counters{loop.name};
  std::unordered_set<std::string_view> carriers;
  for_each_op(body, [&](const kernel::Op& op, const kernel::Body&) {
    for (uint32_t k = 0; k < contract(op).results; ++k) known.insert(op.result + k);
    if (op.kind == Kind::StructuredForLoop) counters.insert(op.name);
    if (op.kind == Kind::LoopCarrierInit) carriers.insert(op.name);
  });
  Captures captures;
  std::unordered_set<uint32_t> slots;
  for_each_op(body, [&](const kernel::Op& op, const kernel::Body&) {
    for_each_operand(op, kernel::kValue, [&](kernel::Id id) {
      if (known.insert(id).second) captures.values.push_back(id);
    });
    for_each_operand(op, kernel::kSlot, [&](uint32_t slot) {
      if (slots.insert(slot).second) captures.slots.push_back(slot);
    });
    if (const auto slot = written_slot(op)) captures.written_slots.insert(*slot);
    const bool carries = op.kind == Kind::LoopCarrier || op.kind == Kind::LoopCarrierEnd;
    if (carries && !carriers.contains(op.name)) captures.carriers.insert(op.name);
    if (op.kind == Kind::Return || (op.kind == Kind::LoopIndex && !counters.contains(op.name))) {
      captures.separable = false;
    }
  });
  return captures;
}

}  // namespace uir::emit
