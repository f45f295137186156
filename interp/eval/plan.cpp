// Costs are rough counts of cycles. They choose among plans that all give the same bits.

#include <algorithm>
#include <cmath>

#include "eval/dependence.hpp"
#include "eval/lanes.hpp"
#include "eval/optimize.hpp"
#include "eval/repack.hpp"
#include "eval/roles.hpp"

namespace uir::eval {
namespace {

/// A few vectors of this width stay in the first-level cache.
constexpr int64_t kMostLanes = 512;
/// Each lane of a strided access keeps a cache line for the iterations to come.
constexpr int64_t kMostStridedLanes = 128;
/// Bounds on the memory for vectors, and for each lane's copy of a private array.
constexpr size_t kLongestBatchedBody = 1 << 14;
constexpr int64_t kMostPrivateWords = 1 << 16;
constexpr size_t kMostRepackedLoads = 16;

constexpr double kScalarStep = 3;
constexpr double kVectorStep = 12;

double op_cost(Op op) {
  if (op >= Op::Exp2 && op <= Op::Sin) return 24;
  if (op == Op::Div || op == Op::Mod || op == Op::FloorDiv || op == Op::FloorMod) return 12;
  return op == Op::Recip ? 4 : 1.5;
}

class Planner {
 public:
  Planner(Routine& routine, const Tuning& tuning, unsigned threads)
      : routine_(routine), tuning_(tuning), threads_(threads) {}

  double run() {
    std::vector<Id> body;
    for (const Id id : std::vector(routine_[Routine::kRoot].body)) {
      plan(id);
      for (const auto& [load, lanes] : std::exchange(to_repack_, {})) {
        plan(body.emplace_back(repack(routine_, load, lanes)));
      }
      body.push_back(id);
    }
    routine_[Routine::kRoot].body = std::move(body);
    return total_cost_;
  }

 private:
  void plan(Id id) {
    if (routine_[id].kind != Kind::Loop) return;
    cost_.resize(routine_.size());
    independent_.resize(routine_.size());
    total_cost_ += choose_mode(id);
    settle(id, threads_);
  }

  /// The cheapest way to run the loop, given that no loop around it is batched.
  double choose_mode(Id id) {
    Instruction& loop = routine_[id];
    if (loop.mode == Mode::Contraction) {
      return cost_[id] = 500 + double(loop.number) * routine_.steps_per_iteration(id) / 48;
    }
    double iteration = kScalarStep;
    for (const Id member : loop.body) {
      iteration += routine_[member].kind == Kind::Loop ? choose_mode(member) : scalar_cost(member);
    }
    cost_[id] = iteration * loop.number;
    if (loop.number < 2) return cost_[id];

    independent_[id] = is_independent(routine_, id);
    const Mode batched = independent_[id] ? Mode::Lanes : Mode::Scan;
    if (!can_batch(id, batched)) return cost_[id];
    assign_roles(routine_, id, batched);
    const int64_t width = choose_width(id, batched);
    if (width < kGroup) return cost_[id];
    const double batches = std::ceil(double(loop.number) / width);
    const double cost = batches * batch_cost(id, id, loop.number / batches);
    if (cost < cost_[id] || tuning_.batch_from == 0) {
      loop.mode = batched;
      loop.width = width;
      cost_[id] = cost;
    }
    return cost_[id];
  }

  /// Keeps the outermost batched loop on each path, and gives threads to the outermost that can
  /// use them.
  void settle(Id id, unsigned threads) {
    Instruction& loop = routine_[id];
    const double worth = cost_[id] / std::max<uint64_t>(tuning_.thread_from, 1);
    const unsigned wanted = std::clamp<double>(worth, 1, threads);
    if (loop.mode == Mode::Contraction) {
      loop.threads = wanted;
    } else if (loop.is_batched()) {
      routine_.walk(id, [&](Id member) {
        routine_[member].mode = Mode::Serial;
        if (!is_worth_repacking(routine_, member, id) || repacked_++ >= kMostRepackedLoads) return;
        to_repack_.emplace_back(member, id);
      });
      assign_roles(routine_, id, loop.mode);
      if (loop.mode == Mode::Lanes) {
        loop.threads = std::min<int64_t>(wanted, ceiling_quotient(loop.number, kGroup));
      }
      // As many batches for each thread, all of about one width.
      const int64_t rounds = ceiling_quotient(loop.number, loop.width * loop.threads);
      loop.width = ceiling_quotient(loop.number, rounds * loop.threads * kGroup) * kGroup;
    } else {
      if (independent_[id] && loop.number >= wanted) loop.threads = wanted;
      for (const Id member : loop.body) {
        routine_[member].role = Role::Uniform;
        if (routine_[member].kind == Kind::Loop) settle(member, loop.threads > 1 ? 1 : threads);
      }
    }
  }

  bool can_batch(Id loop, Mode mode) const {
    size_t length = 0;
    bool can = true;
    routine_.walk(loop, [&](Id id) {
      const bool is_obstacle = mode == Mode::Scan ? routine_[id].kind == Kind::Loop
                                                  : routine_[id].mode == Mode::Contraction;
      can = can && !is_obstacle && ++length <= kLongestBatchedBody;
    });
    return can;
  }

  int64_t choose_width(Id loop, Mode mode) const {
    int64_t width = kMostLanes;
    routine_.walk(loop, [&](Id id) {
      const Instruction& access = routine_[id];
      if (!access.is_access() || mode == Mode::Scan) return;
      if (routine_.is_private(access.array, loop)) {
        width = std::min(width, kMostPrivateWords / routine_.arrays[access.array].size);
      } else if (std::abs(access.address.scale_of(loop)) >= kGroup &&
                 !is_worth_repacking(routine_, id, loop)) {
        width = std::min(width, kMostStridedLanes);
      }
    });
    return width / kGroup * kGroup;
  }

  double scalar_cost(Id id) const { return kScalarStep + op_cost(routine_[id].op) - 1; }

  /// Of one iteration of `loop`, which is or lies in `batched`.
  double batch_cost(Id batched, Id loop, double lanes) const {
    double cost = kVectorStep;
    for (const Id id : routine_[loop].body) {
      const Instruction& instruction = routine_[id];
      if (instruction.kind == Kind::Loop) {
        cost += instruction.number * batch_cost(batched, id, lanes);
      } else if (instruction.role == Role::Uniform) {
        cost += scalar_cost(id);
      } else if (instruction.role == Role::Carried) {
        cost += scalar_cost(id) * lanes;
      } else if (instruction.role == Role::Folded) {
        const bool is_in_order =
            instruction.kind == Kind::Apply && !is_associative(instruction.op, instruction.to);
        cost += kVectorStep + (is_in_order ? 3 : 0.1) * lanes;
      } else {
        cost += kVectorStep + group_cost(batched, id) * std::ceil(lanes / kGroup);
      }
    }
    return cost;
  }

  double group_cost(Id batched, Id id) const {
    const Instruction& instruction = routine_[id];
    if (!instruction.is_access()) return op_cost(instruction.op);
    if (is_worth_repacking(routine_, id, batched)) return 2;
    double cost = 1;
    for (const Affine::Term& term : instruction.address.terms) {
      if (routine_.role_in(batched, term.value) == Role::Uniform) continue;
      const int64_t stride = std::abs(term.scale);
      // A computed index with no scale is most often a clamped counter, and so nearly contiguous.
      if (stride > 1) cost += stride < kGroup ? 12 : 28;
      if (term.value != batched || term.scale < 0) cost += 6;
    }
    return cost;
  }

  Routine& routine_;
  const Tuning& tuning_;
  unsigned threads_;
  std::vector<double> cost_;
  std::vector<bool> independent_;
  std::vector<std::pair<Id, Id>> to_repack_;  ///< A load, and its batched loop.
  size_t repacked_ = 0;
  double total_cost_ = 0;
};

}  // namespace

double plan_loops(Routine& routine, const Tuning& tuning, unsigned threads) {
  return Planner(routine, tuning, threads).run();
}

}  // namespace uir::eval
