#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/program.hpp"

namespace uir {

/// What the text, the drawing and the JSON all say about a scheduled node.
class Captions {
 public:
  explicit Captions(const Program& program);

  /// `%sum`, `3`, or `%diff.2` for a step of an expansion or a further copy of a body.
  const std::string& label(NodeId node) const { return labels_[node]; }
  /// `add %old %x`
  std::string text(NodeId node) const;
  /// Nothing if the prover knows no more than the dtype.
  std::optional<Interval> interval(NodeId node) const;
  /// Why a load sits where it does.
  std::string reason(NodeId load) const;

 private:
  std::string counter(LoopId loop) const { return label(schedule_.loops[loop].range); }
  std::string why_not_sunk(NodeId load, NodeId store) const;

  const Program& program_;
  const Graph& graph_;
  const Schedule& schedule_;
  std::vector<std::string> labels_;
  std::vector<NodeId> writers_;
  std::unordered_map<NodeId, std::vector<NodeId>> load_users_;
};

}  // namespace uir
