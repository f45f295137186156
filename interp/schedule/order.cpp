// The order within each block. An item is a node, or an End standing for its whole loop.

#include <algorithm>

#include "schedule/access.hpp"
#include "schedule/passes.hpp"
#include "syntax/error_list.hpp"
#include "syntax/rule.hpp"

namespace uir::passes {
namespace {

class Orderer {
 public:
  Orderer(const Module& module, Schedule& schedule)
      : module_(module),
        graph_(module.graph),
        schedule_(schedule),
        writers_(version_writers(graph_, schedule)),
        first_edge_(graph_.size(), kNoEdge),
        state_(graph_.size(), State::Waiting) {}

  void run() {
    // Backwards, so that each list of edges comes out in file order.
    for (NodeId node = graph_.size(); node-- > 0;) {
      if (schedule_.place[node] == kNowhere) continue;
      for (const NodeId operand : graph_.operands(node)) require(operand, node, kNoAccess);
      for_each_access(graph_, node, [&](const Access& access) {
        const NodeId store = writers_[graph_.version(access.memory)];
        if (store != kNoNode && !access.writes) require(node, store, access);
      });
    }
    for (NodeId node = 0; node < graph_.size(); ++node) {
      if (schedule_.place[node] != kNowhere && graph_.op(node) != Op::Range) emit(node);
    }
    errors_.throw_if_any();
  }

 private:
  enum class State : uint8_t { Waiting, Entered, Emitted };
  static constexpr uint32_t kNoEdge = UINT32_MAX;
  static constexpr Access kNoAccess{};

  /// One of the items that must come before another.
  struct Edge {
    NodeId item;
    uint32_t next;
  };

  NodeId item_holding(NodeId node, LoopId block) const {
    const LoopId place = schedule_.place[node];
    return place == block ? node : schedule_.loops[schedule_.child_toward(block, place)].end;
  }

  /// `read` is the access that must precede an overwrite, if that is the reason.
  void require(NodeId earlier, NodeId later, const Access& read) {
    const LoopId block = schedule_.common(schedule_.place[earlier], schedule_.place[later]);
    const NodeId first = item_holding(earlier, block);
    const NodeId second = item_holding(later, block);
    if (first == second || graph_.op(first) == Op::Range) return;
    if (read.node != kNoNode) reads_.emplace_back(edges_.size(), read);
    edges_.push_back({first, first_edge_[second]});
    first_edge_[second] = edges_.size() - 1;
  }

  /// Appends the item to its block, after whatever it still waits for.
  void emit(NodeId root) {
    if (state_[root] != State::Waiting) return;
    state_[root] = State::Entered;
    for (path_ = {root}; !path_.empty();) {
      const NodeId item = path_.back();
      uint32_t& edge = first_edge_[item];
      if (edge == kNoEdge) {
        state_[item] = State::Emitted;
        schedule_.loops[schedule_.place[item]].body.push_back(item);
        path_.pop_back();
        continue;
      }
      const NodeId needed = edges_[edge].item;
      if (state_[needed] == State::Waiting) {
        state_[needed] = State::Entered;
        path_.push_back(needed);
        continue;
      }
      if (state_[needed] == State::Entered) report_cycle(needed);
      edge = edges_[edge].next;
    }
  }

  /// The cycle is the end of the path, from `start` on.
  void report_cycle(NodeId start) {
    const auto cycle =
        std::span(std::find(path_.rbegin(), path_.rend(), start).base() - 1, path_.end());
    for (const NodeId item : cycle) {
      const auto read = std::ranges::lower_bound(reads_, first_edge_[item], {},
                                                 [](const auto& entry) { return entry.first; });
      if (read != reads_.end() && read->first == first_edge_[item]) {
        return errors_.add(stale_read(read->second, cycle));
      }
    }
    errors_.add(diagnose(Rule::StaleVersion, module_.locate(start),
                         "{} needs a value that can only be computed after it",
                         module_.describe(start)));
  }

  Diagnostic stale_read(const Access& read, Nodes cycle) const {
    constexpr size_t kShownItems = 8;
    const NodeId version = graph_.version(read.memory);
    const NodeId store = writers_[version];
    return diagnose(Rule::StaleVersion, module_.locate(read.node),
                    "{} reads the version {} after {} has overwritten it",
                    module_.describe(read.node), module_.describe(version), module_.describe(store))
        .note("the store, which must wait for that read", module_.locate(store))
        .note(fmt::format("{}{} each wait for the next, in a circle",
                          cycle.size() > kShownItems ? "among others, " : "",
                          module_.describe(cycle.first(std::min(cycle.size(), kShownItems)))))
        .advise("read the newer version, or copy the old one to an `alloc` first");
  }

  const Module& module_;
  const Graph& graph_;
  Schedule& schedule_;
  std::vector<NodeId> writers_;
  std::vector<uint32_t> first_edge_;
  std::vector<Edge> edges_;
  std::vector<std::pair<uint32_t, Access>> reads_;  ///< By edge.
  std::vector<State> state_;
  std::vector<NodeId> path_;
  ErrorList errors_;
};

}  // namespace

void order_blocks(const Module& module, Schedule& schedule) { Orderer(module, schedule).run(); }

}  // namespace uir::passes
