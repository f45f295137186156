#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "kernel/kernel.hpp"
#include "lower/plan.hpp"

namespace uir::lowering {

/// The kernel's bindings: the program's buffers and allocs, and the arrays that lowering adds.
class Storage {
 public:
  Storage(const Program& program, const Plan& plan);

  /// Of a buffer or an alloc.
  const kernel::Binding& of(NodeId storage) const { return *by_node_.at(storage); }

  /// For a value of Form::Table.
  const kernel::Binding& table(NodeId stack);

  /// For a value of Form::Stored. Once there is much scratch memory, the top level reuses that of
  /// values that have been read for the last time.
  const kernel::Binding& scratch(NodeId value);

  std::vector<kernel::Binding> finish(bool with_data) &&;

 private:
  kernel::Binding& add(NodeId node, kernel::MemoryClass memory, uint32_t slot);
  std::string variable_of(LoopId loop) const;
  /// The innermost loop around the node that has one of the two axes, or kTopLevel.
  LoopId around(NodeId node, Axis one, Axis other) const;
  void find_slices();

  const Program& program_;
  const Graph& graph_;
  const Plan& plan_;
  std::deque<kernel::Binding> bindings_;
  std::unordered_map<NodeId, kernel::Binding*> by_node_;
  uint32_t next_table_slot_ = 0;
  uint32_t next_internal_slot_ = kernel::kFirstInternalSlot;
  int64_t scratch_elements_ = 0;
  /// By type and size, then by the position of the last read.
  std::map<std::pair<DType, int64_t>, std::multimap<uint32_t, kernel::Binding*>> reusable_;
};

}  // namespace uir::lowering
