// Where each kind of parallel loop may stand, and what it may touch.

#include <algorithm>
#include <map>

#include "schedule/collision.hpp"
#include "schedule/digits.hpp"
#include "schedule/passes.hpp"
#include "syntax/error_list.hpp"
#include "syntax/rule.hpp"

namespace uir::passes {
namespace {

constexpr int kWarpThreads = 32;

using Axes = std::initializer_list<Axis>;

class AxisChecker {
 public:
  AxisChecker(const Module& module, const Schedule& schedule)
      : module_(module), graph_(module.graph), schedule_(schedule) {}

  void run() {
    std::vector<bool> scheduled(graph_.size());
    for (NodeId node = 0; node < graph_.size(); ++node) {
      scheduled[node] = schedule_.place[node] != kNowhere;
    }
    for (LoopId loop = schedule_.loops.size(); loop-- > 1;) check_nesting(loop);
    errors_.throw_if_any();

    private_ = private_allocs(graph_, schedule_, scheduled);
    for (NodeId node = 0; node < graph_.size(); ++node) {
      if (!scheduled[node]) continue;
      if (is_write(graph_.op(node))) check_phase(node);
      for_each_access(graph_, node, [&](const Access& access) { record(access); });
    }
    for (const auto& [key, accesses] : accesses_) {
      if (std::ranges::none_of(accesses, &Access::writes)) continue;
      const bool sliced = axis(key.first) == Axis::Thread || axis(key.first) == Axis::Device;
      sliced ? check_slices(key.first, accesses) : check_digits(key.first, accesses);
    }
    errors_.throw_if_any();
  }

 private:
  NodeId range(LoopId loop) const { return schedule_.loops[loop].range; }
  Axis axis(LoopId loop) const { return graph_.axis(range(loop)); }
  std::string title(LoopId loop) const {
    return fmt::format("the {} loop {}", name_of(axis(loop)), module_.describe(range(loop)));
  }

  /// The nearest loop from `loop` outward with one of the axes, or the top level.
  LoopId nearest(LoopId loop, Axes axes) const {
    while (loop != kTopLevel && std::ranges::count(axes, axis(loop)) == 0) {
      loop = schedule_.loops[loop].parent;
    }
    return loop;
  }

  void forbid_inside(LoopId loop, LoopId around) {
    if (around == kTopLevel) return;
    errors_.add(diagnose(Rule::AxisNesting, module_.locate(range(loop)), "{} cannot be inside {}",
                         title(loop), title(around))
                    .note("the outer loop", module_.locate(range(around))));
  }

  void check_nesting(LoopId loop) {
    const LoopId parent = schedule_.loops[loop].parent;
    switch (axis(loop)) {
      case Axis::Device: return forbid_inside(loop, parent);
      case Axis::Global: return forbid_inside(loop, nearest(parent, {Axis::Thread, Axis::Global}));
      case Axis::Thread:
        return forbid_inside(loop, nearest(parent, {Axis::Thread, Axis::Global, Axis::Device}));
      case Axis::Local:
      case Axis::Warp: break;
      default: return;
    }
    if (nearest(parent, {Axis::Thread}) != kTopLevel) return;
    const LoopId kernel = nearest(parent, {Axis::Global});
    if (kernel == kTopLevel) {
      return errors_.add(diagnose(Rule::AxisNesting, module_.locate(range(loop)),
                                  "{} must be inside a global loop", title(loop)));
    }
    forbid_inside(loop, nearest(parent, {Axis::Local, Axis::Warp}));
    const LoopId first = first_phases_.try_emplace(kernel, loop).first->second;
    if (block_size(first) == block_size(loop)) return;
    errors_.add(diagnose(Rule::BlockSize, module_.locate(range(loop)),
                         "a kernel has one block size, but {} needs {} threads and {} needs {}",
                         title(first), block_size(first), title(loop), block_size(loop))
                    .note("the other phase", module_.locate(range(first))));
  }

  int block_size(LoopId phase) const {
    return (graph_.interval(range(phase)).hi + 1) * (axis(phase) == Axis::Warp ? kWarpThreads : 1);
  }

  void check_phase(NodeId write) {
    const LoopId kernel = nearest(schedule_.place[write], {Axis::Global});
    const Axis phase = graph_.op(write) == Op::Mma ? Axis::Warp : Axis::Local;
    if (kernel == kTopLevel || nearest(schedule_.place[write], {phase}) != kTopLevel) return;
    errors_.add(diagnose(Rule::OutsidePhase, module_.locate(write),
                         "{} is in {}, so it must be inside a {} loop", module_.describe(write),
                         title(kernel), name_of(phase))
                    .note("the kernel", module_.locate(range(kernel))));
  }

  /// Files the access under each loop whose rule covers it.
  void record(const Access& access) {
    const NodeId storage = graph_.storage(access.memory);
    const LoopId place = schedule_.place[access.node];
    const auto file_under = [&](LoopId loop) {
      if (loop != kTopLevel) accesses_[{loop, storage}].push_back(access);
    };
    if (nearest(place, {Axis::Global}) != kTopLevel) {
      file_under(nearest(place, {Axis::Local, Axis::Warp}));
    }
    if (private_.contains(storage)) return;
    file_under(nearest(place, {Axis::Thread, Axis::Global}));
    file_under(nearest(place, {Axis::Device}));
  }

  void check_slices(LoopId loop, const std::vector<Access>& accesses) {
    const std::string counter = module_.describe(range(loop));
    const auto first = slice_size(graph_, accesses.front(), range(loop));
    for (const Access& access : accesses) {
      const auto size = slice_size(graph_, access, range(loop));
      if (size && size == first) continue;
      const std::string reason =
          size ? fmt::format("its slices are {} long here and {} long in {}", *size, *first,
                             module_.describe(accesses.front().node))
               : "this offset does not keep to one slice";
      return errors_.add(
          race(Rule::SliceRule, loop, accesses, access, reason)
              .advise(fmt::format("write every offset as `{} * S` plus terms that keep the access "
                                  "within 0..S-1, with one S",
                                  counter)));
    }
    const NodeId storage = graph_.storage(accesses.front().memory);
    const int64_t trips = graph_.interval(range(loop)).hi + int64_t{1};
    if (axis(loop) != Axis::Device || trips * *first <= graph_.elements(storage)) return;
    errors_.add(diagnose(Rule::SliceRule, module_.locate(accesses.front().node),
                         "{} slices of {} do not fit in the {} elements of {}", trips, *first,
                         graph_.elements(storage), module_.describe(storage))
                    .note("each device gets a whole slice", module_.locate(range(loop))));
  }

  void check_digits(LoopId loop, const std::vector<Access>& accesses) {
    for (const Access& access : accesses) {
      auto reason = digit_rule_fault(module_, schedule_, access, loop);
      if (!reason && !same_layout(graph_, accesses.front(), access)) {
        reason =
            "its offset or size differs from that of " + module_.describe(accesses.front().node);
      }
      if (!reason) continue;
      return errors_.add(race(Rule::DigitRule, loop, accesses, access, *reason)
                             .advise("give every access to what the loop writes the same offset: a "
                                     "sum of counters, each times more than all the smaller ones "
                                     "can reach"));
    }
  }

  Diagnostic race(Rule rule, LoopId loop, const std::vector<Access>& accesses, const Access& faulty,
                  const std::string& reason) const {
    Diagnostic error =
        diagnose(rule, module_.locate(faulty.node), "iterations of {} could collide in {}: {}",
                 title(loop), module_.describe(graph_.storage(faulty.memory)), reason);
    error.notes = explain_collision(module_, schedule_, accesses, loop);
    return error;
  }

  const Module& module_;
  const Graph& graph_;
  const Schedule& schedule_;
  ErrorList errors_;
  std::unordered_map<NodeId, LoopId> private_;
  std::unordered_map<LoopId, LoopId> first_phases_;
  std::map<std::pair<LoopId, NodeId>, std::vector<Access>> accesses_;  ///< By loop and storage.
};

}  // namespace

void check_axes(const Module& module, const Schedule& schedule) {
  const bool any_parallel = std::ranges::any_of(schedule.loops, [&](const Loop& loop) {
    return loop.range != kNoNode && module.graph.axis(loop.range) > Axis::Upcast;
  });
  if (any_parallel) AxisChecker(module, schedule).run();
}

}  // namespace uir::passes
