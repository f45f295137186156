#include <unordered_map>

#include "schedule/passes.hpp"
#include "syntax/error_list.hpp"
#include "syntax/rule.hpp"

namespace uir::passes {
namespace {

class VersionChecker {
 public:
  explicit VersionChecker(const Module& module)
      : module_(module),
        graph_(module.graph),
        claimant_(graph_.size(), kNoNode),
        ordered_(graph_.size()) {}

  void run() {
    for (NodeId node = graph_.size(); node-- > 0;) mark_ordered(node);
    for (NodeId node = 0; node < graph_.size(); ++node) {
      const Op op = graph_.op(node);
      if (op == Op::Buffer) check_slot(node);
      if (is_write(op)) check_store(node);
      if (op == Op::End) check_end(node);
      if (op == Op::After && graph_.dialect() == Dialect::Official) check_fork(node);
    }
    for (NodeId node = 0; node < graph_.size(); ++node) {
      if (is_write(graph_.op(node)) || graph_.op(node) == Op::After) check_closed(node);
    }
    errors_.throw_if_any();
  }

 private:
  /// Records `node` as the one store into a version or the one end of a range, and gives the rival
  /// that was there first.
  NodeId claim(NodeId claimed, NodeId node) {
    if (claimant_[claimed] != kNoNode) return claimant_[claimed];
    claimant_[claimed] = node;
    return kNoNode;
  }

  void mark_ordered(NodeId node) {
    if (graph_.op(node) == Op::After) ordered_[graph_.operand(node, 1)] = true;
    if (graph_.op(node) != Op::End || !ordered_[node]) return;
    for (const NodeId effect : graph_.effects(node)) ordered_[effect] = true;
  }

  void check_slot(NodeId buffer) {
    const auto [owner, fresh] = slots_.try_emplace(graph_.slot(buffer), buffer);
    if (fresh) return;
    errors_.add(diagnose(Rule::SlotReused, module_.locate(buffer), "{} and {} both have slot {}",
                         module_.describe(owner->second), module_.describe(buffer), owner->first)
                    .note("the first to have it", module_.locate(owner->second))
                    .advise("a slot is one argument of the kernel; give each buffer its own"));
  }

  void check_store(NodeId store) {
    const NodeId version = graph_.version(graph_.operand(store));
    if (const NodeId rival = claim(version, store); rival != kNoNode) {
      errors_.add(diagnose(Rule::StoreConflict, module_.locate(store),
                           "{} and {} both store into the version {}", module_.describe(rival),
                           module_.describe(store), module_.describe(version))
                      .note("the other store", module_.locate(rival))
                      .advise(fmt::format("order them: store into `after {} {}` instead",
                                          module_.describe(version), module_.describe(rival))));
    }
    if (ordered_[store]) return;
    const std::string effect = graph_.is_closed(store) ? module_.describe(store) : "%its_end";
    errors_.add(diagnose(Rule::StoreUnordered, module_.locate(store),
                         "{} is under no `after`, so nothing can see what it writes",
                         module_.describe(store))
                    .advise(fmt::format("name the next version, with `after {} {}`",
                                        module_.describe(version), effect)));
  }

  void check_end(NodeId end) {
    const NodeId range = graph_.closed_range(end);
    const NodeId rival = claim(range, end);
    if (rival == kNoNode) return;
    errors_.add(diagnose(Rule::RangeClosedTwice, module_.locate(end), "{} and {} both close {}",
                         module_.describe(rival), module_.describe(end), module_.describe(range))
                    .note("the other end", module_.locate(rival))
                    .note("a range is one loop", module_.locate(range))
                    .advise("list all the effects in one `end`, or give each loop its own range"));
  }

  void check_fork(NodeId after) {
    if (!graph_.is_closed(after)) return;
    const auto [first, fresh] = successors_.try_emplace(graph_.operand(after), after);
    if (fresh) return;
    errors_.add(diagnose(Rule::VersionForked, module_.locate(after),
                         "{} and {} both follow the version {}", module_.describe(first->second),
                         module_.describe(after), module_.describe(first->first))
                    .note("the other after", module_.locate(first->second))
                    .advise("keep one of them"));
  }

  void check_closed(NodeId node) {
    for (const NodeId range : graph_.open_ranges(node)) {
      if (claim(range, node) != kNoNode) continue;
      errors_.add(diagnose(Rule::RangeNeverClosed, module_.locate(node),
                           "{} depends on the range {}, which no `end` closes",
                           module_.describe(node), module_.describe(range))
                      .note("opened here", module_.locate(range))
                      .advise(fmt::format("close it with `end EFFECT {}`, and give that to `after`",
                                          module_.describe(range))));
    }
  }

  const Module& module_;
  const Graph& graph_;
  ErrorList errors_;
  std::vector<NodeId> claimant_;
  std::vector<bool> ordered_;
  std::unordered_map<uint32_t, NodeId> slots_;
  std::unordered_map<NodeId, NodeId> successors_;
};

}  // namespace

void check_versions(const Module& module) { VersionChecker(module).run(); }

}  // namespace uir::passes
