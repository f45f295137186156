#include "eval/sharing.hpp"

#include <algorithm>
#include <unordered_map>

#include "schedule/access.hpp"

namespace uir::eval {
namespace {

class SharingProof {
 public:
  SharingProof(const Graph& graph, const Schedule& schedule, const std::vector<bool>& executed)
      : graph_(graph),
        schedule_(schedule),
        executed_(executed),
        private_(private_allocs(graph, schedule, executed)) {}

  bool holds() {
    for (const NodeId statement : schedule_.loops[kTopLevel].body) {
      written_.clear();
      has_parallel_loop_ = false;
      visit(statement);
      if (!holds_ || privacy_may_differ()) return false;
      for (const NodeId storage : written_) last_writer_[storage] = statement;
    }
    return true;
  }

 private:
  void visit(NodeId node) {
    const Op op = graph_.op(node);
    if (!executed_[op == Op::End ? graph_.closed_range(node) : node]) return;
    const bool is_in_loop = schedule_.place[node] != kTopLevel;
    // In the official dialect such a node can be reached without the rest of its loop.
    if (is_in_loop && graph_.is_closed(node) && !schedule_.sunk.contains(node)) holds_ = false;
    if (op == Op::After && is_in_loop) require_current(graph_.operand(node));
    for_each_access(graph_, node, [&](const Access& access) {
      require_current(graph_.version(access.memory));
      if (access.writes) written_.push_back(graph_.storage(access.memory));
    });
    if (op != Op::End) return;
    const Axis axis = graph_.axis(graph_.closed_range(node));
    has_parallel_loop_ = has_parallel_loop_ || axis == Axis::Thread || axis == Axis::Global;
    for (const NodeId inner : schedule_.loops[schedule_.loop_of(graph_, node)].body) visit(inner);
  }

  /// A version from before this statement must be the one that the last write made.
  void require_current(NodeId version) {
    if (schedule_.place[version] != kTopLevel) return;
    const NodeId maker = graph_.op(version) == Op::After ? graph_.operand(version, 1) : kNoNode;
    const auto last = last_writer_.find(graph_.storage(version));
    holds_ = holds_ && maker == (last == last_writer_.end() ? kNoNode : last->second);
  }

  /// A root that needs this loop only for its other storage would find the alloc private.
  bool privacy_may_differ() const {
    const auto is_other = [&](NodeId storage) { return storage != written_.front(); };
    const auto is_fresh_shared_alloc = [&](NodeId storage) {
      return graph_.op(storage) == Op::Alloc && !private_.contains(storage) &&
             !last_writer_.contains(storage);
    };
    return has_parallel_loop_ && std::ranges::any_of(written_, is_other) &&
           std::ranges::any_of(written_, is_fresh_shared_alloc);
  }

  const Graph& graph_;
  const Schedule& schedule_;
  const std::vector<bool>& executed_;
  std::unordered_map<NodeId, LoopId> private_;
  std::unordered_map<NodeId, NodeId> last_writer_;  ///< By storage: a top-level statement.
  bool holds_ = true;

  // Of the current statement.
  std::vector<NodeId> written_;
  bool has_parallel_loop_ = false;
};

}  // namespace

bool can_run_together(const Graph& graph, const Schedule& schedule,
                      const std::vector<bool>& executed) {
  return SharingProof(graph, schedule, executed).holds();
}

}  // namespace uir::eval
