#include "eval/places.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace uir::eval {
namespace {

/// A linear scan over the instructions in the order in which they first run.
class Allocator {
 public:
  Allocator(const Routine& routine, Places& places)
      : routine_(routine),
        places_(places),
        start_(routine.size()),
        end_(routine.size()),
        last_use_(routine.size()),
        batch_(routine.size(), kNone),
        shares_with_(routine.size(), kNone),
        counts_lanes_(routine.size()) {}

  void run() {
    number(Routine::kRoot, kNone);
    for (const Id id : order_) note_uses(id);
    for (const Id id : order_) share_with_next(id);
    for (const Id id : order_) assign_register(id);
  }

 private:
  void number(Id loop, Id batch) {
    if (routine_[loop].is_batched()) batch = loop;
    for (const Phase phase : {Phase::Ahead, Phase::Carried, Phase::Later}) {
      for (const Id id : routine_[loop].body) {
        if (phase_of(routine_[id].role) != phase) continue;
        start_[id] = ++time_;
        batch_[id] = batch;
        order_.push_back(id);
        if (routine_[id].kind == Kind::Loop) number(id, batch);
      }
    }
    end_[loop] = ++time_;
  }

  void note_uses(Id id) {
    const Instruction& user = routine_[id];
    const Id batch = batch_[id];
    if (user.kind == Kind::Carry) {
      note_use(user.operands[0], routine_[user.loop].loop, start_[user.loop] + 1,
               batch_[user.loop]);
      note_use(user.operands[1], user.loop, end_[user.loop], batch);
    } else {
      Instruction::for_each_input(user,
                                  [&](Id input) { note_use(input, user.loop, start_[id], batch); });
    }
    const bool counts = std::ranges::count(user.operands, batch) != 0 ||
                        (user.role == Role::Carried && user.address.scale_of(batch) != 0);
    if (batch != kNone && counts) {
      counts_lanes_[batch] = true;
      last_use_[batch] = end_[batch];
    }
  }

  /// A value that comes from outside a loop is needed until that loop ends.
  void note_use(Id value, Id loop, uint32_t time, Id batch) {
    for (; start_[loop] > start_[value]; loop = routine_[loop].loop) time = end_[loop];
    last_use_[value] = std::max(last_use_[value], time);
    if (batch_[value] != batch) places_.escapes[value] = true;
  }

  void share_with_next(Id carry) {
    if (routine_[carry].kind != Kind::Carry || routine_[carry].role == Role::Carried) return;
    const Id loop = routine_[carry].loop;
    const Id next = routine_[carry].operands[1];
    const Instruction& update = routine_[next];
    if (update.kind == Kind::Apply && update.loop == loop && update.role == routine_[carry].role &&
        shares_with_[next] == kNone && last_use_[carry] <= start_[next]) {
      shares_with_[next] = carry;
      places_.slot[next] = carry;
      last_use_[carry] = last_use_[next];
    }
    // One more, as the other carries of the loop are still to read theirs.
    last_use_[carry] = std::max(last_use_[carry], end_[loop] + 1);
  }

  void assign_register(Id id) {
    if ((!routine_[id].is_on_vectors() && !counts_lanes_[id]) || routine_[id].is_link) return;
    if (shares_with_[id] != kNone) {
      places_.vector[id] = places_.vector[shares_with_[id]];
      return;
    }
    // All the carries of a loop are set before it starts, one after another.
    const bool is_carry = routine_[id].kind == Kind::Carry;
    const uint32_t needed_from = is_carry ? start_[routine_[id].loop] : start_[id];
    while (!taken_.empty() && taken_.top().first <= needed_from) {
      free_.push_back(taken_.top().second);
      taken_.pop();
    }
    if (free_.empty()) free_.push_back(kRegister + places_.registers++);
    places_.vector[id] = free_.back();
    free_.pop_back();
    taken_.emplace(last_use_[id], places_.vector[id]);
  }

  using Lease = std::pair<uint32_t, Place>;

  const Routine& routine_;
  Places& places_;
  uint32_t time_ = 0;
  std::vector<Id> order_;
  std::vector<uint32_t> start_;
  std::vector<uint32_t> end_;
  std::vector<uint32_t> last_use_;
  std::vector<Id> batch_;  ///< The batched loop around it.
  std::vector<Id> shares_with_;
  std::vector<bool> counts_lanes_;
  std::priority_queue<Lease, std::vector<Lease>, std::greater<>> taken_;
  std::vector<Place> free_;
};

}  // namespace

Places::Places(const Routine& routine) : slot(routine.size()) {
  std::iota(slot.begin(), slot.end(), 0);
  if (!routine.is_optimized) return;
  vector.resize(routine.size());
  escapes.resize(routine.size());
  Allocator(routine, *this).run();
}

}  // namespace uir::eval
