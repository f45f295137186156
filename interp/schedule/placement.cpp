#include <set>

#include "schedule/passes.hpp"
#include "syntax/error_list.hpp"
#include "syntax/rule.hpp"

namespace uir {

std::vector<NodeId> version_writers(const Graph& graph, const Schedule& schedule) {
  std::vector<NodeId> writers(graph.size(), kNoNode);
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (is_write(graph.op(node)) && schedule.place[node] != kNowhere) {
      writers[graph.version(graph.operand(node))] = node;
    }
  }
  return writers;
}

namespace passes {
namespace {

class Placer {
 public:
  Placer(const Module& module, const std::vector<bool>& live, Schedule& schedule)
      : module_(module),
        graph_(module.graph),
        live_(live),
        schedule_(schedule),
        place_(schedule.place),
        official_(graph_.dialect() == Dialect::Official) {}

  void run() {
    schedule_.loops.resize(1);
    place_.resize(graph_.size());
    for (NodeId node = 0; node < graph_.size(); ++node) {
      place_[node] = live_[node] ? kTopLevel : kNowhere;
    }
    // An outer loop's end is newer than the ends inside it.
    for (NodeId node = graph_.size(); node-- > 0;) {
      if (live_[node] && graph_.op(node) == Op::End) add_loop(node);
    }
    errors_.throw_if_any();
    for (NodeId node = 0; node < graph_.size(); ++node) {
      if (live_[node] && graph_.op(node) != Op::End) place(node);
    }
    errors_.throw_if_any();
    if (schedule_.loops.size() > 1) sink_loads();
  }

 private:
  void add_loop(NodeId end) {
    for (const NodeId range : graph_.open_ranges(end)) put_inside(end, place_[range]);
    const LoopId id = schedule_.loops.size();
    const uint32_t depth = schedule_.loops[place_[end]].depth + 1;
    graph_.limits().require(&Limits::nesting, depth);
    schedule_.loops.push_back({graph_.closed_range(end), end, place_[end], depth});
    place_[graph_.closed_range(end)] = id;
    if (!official_) return;
    for (const NodeId effect : graph_.effects(end)) put_inside(effect, id);
  }

  void place(NodeId node) {
    if (graph_.op(node) == Op::Range) {
      const LoopId around_bound = place_[graph_.operand(node)];
      if (!schedule_.encloses(around_bound, use_place(graph_, schedule_, node))) {
        report_conflict(node, around_bound);
      }
      return;
    }
    for (const NodeId range : graph_.open_ranges(node)) put_inside(node, place_[range]);
    if (!official_) return;
    for (const NodeId operand : graph_.operands(node)) put_inside(node, place_[operand]);
  }

  /// Moves the node inward, if it is not yet in the loop.
  void put_inside(NodeId node, LoopId loop) {
    if (schedule_.encloses(place_[node], loop)) {
      place_[node] = loop;
    } else if (!schedule_.encloses(loop, place_[node])) {
      report_conflict(node, loop);
    }
  }

  void report_conflict(NodeId node, LoopId loop) {
    if (!conflicts_.insert(std::minmax(loop, place_[node])).second) return;
    const Loop& first = schedule_.loops[place_[node]];
    const Loop& second = schedule_.loops[loop];
    errors_.add(
        diagnose(Rule::LoopNesting, module_.locate(node),
                 "{} belongs in the loops of both {} and {}, but neither is inside the other",
                 module_.describe(node), module_.describe(first.range),
                 module_.describe(second.range))
            .note("one loop ends here", module_.locate(first.end))
            .note("the other ends here", module_.locate(second.end))
            .advise("a loop is inside another when its `end` still depends on the other's range"));
  }

  /// A load moves into a loop that holds all its users and the store that it must see.
  void sink_loads() {
    std::vector<LoopId> around_users(graph_.size(), kNowhere);
    for (NodeId user = 0; user < graph_.size(); ++user) {
      if (!live_[user]) continue;
      const LoopId from = use_place(graph_, schedule_, user);
      for (const NodeId operand : graph_.operands(user)) {
        if (graph_.op(operand) != Op::Load) continue;
        LoopId& around = around_users[operand];
        around = around == kNowhere ? from : schedule_.common(around, from);
      }
    }
    const std::vector<NodeId> writers = version_writers(graph_, schedule_);
    for (NodeId load = 0; load < graph_.size(); ++load) {
      const LoopId users = around_users[load];
      const LoopId home = place_[load];
      if (users == kNowhere || users == home || !schedule_.encloses(home, users)) continue;
      const NodeId store = writers[graph_.version(graph_.operand(load))];
      if (store != kNoNode &&
          schedule_.encloses(schedule_.child_toward(home, users), place_[store])) {
        schedule_.sunk[load] = home;
        place_[load] = users;
      }
    }
  }

  const Module& module_;
  const Graph& graph_;
  const std::vector<bool>& live_;
  Schedule& schedule_;
  std::vector<LoopId>& place_;
  bool official_;
  ErrorList errors_;
  std::set<std::pair<LoopId, LoopId>> conflicts_;
};

}  // namespace

void place_nodes(const Module& module, const std::vector<bool>& live, Schedule& schedule) {
  Placer(module, live, schedule).run();
}

}  // namespace passes
}  // namespace uir
