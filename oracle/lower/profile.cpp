#include "lower/profile.hpp"

#include <algorithm>

namespace uir::lowering {
namespace {

constexpr int kCostCap = 10'000;

uint64_t axis_bit(size_t rank, size_t axis) {
  const size_t from_last = rank - 1 - axis;
  return from_last < 64 ? uint64_t{1} << from_last : 0;
}

/// The axes of extent 1.
uint64_t unit_axes(Dims shape) {
  uint64_t axes = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) axes |= axis_bit(shape.size(), axis);
  }
  return axes;
}

/// The last axis that is longer than 1.
uint64_t fastest_axis(Dims shape) {
  const uint64_t units = unit_axes(shape);
  return ~units & (units + 1);
}

Profile moved(const Graph& graph, NodeId node, Profile profile) {
  const Dims shape = graph.shape(node);
  const Dims before = graph.shape(graph.operand(node));
  const uint64_t contiguous = profile.contiguous;
  if (graph.op(node) == Op::Reshape) {
    profile.contiguous = contiguous & fastest_axis(before) ? fastest_axis(shape) : 0;
  } else if (graph.op(node) == Op::Permute) {
    profile.contiguous = 0;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (contiguous & axis_bit(shape.size(), graph.list(node)[axis])) {
        profile.contiguous |= axis_bit(shape.size(), axis);
      }
    }
  }
  profile.contiguous |= unit_axes(shape);
  const bool uniform = profile.footprint == 1 && profile.flat && graph.op(node) != Op::Pad;
  profile.flat = uniform || (profile.flat && graph.op(node) == Op::Reshape);
  profile.cost = std::min(profile.cost + 1, kCostCap);
  return profile;
}

}  // namespace

std::vector<Profile> profile_values(const Graph& graph, Nodes order) {
  std::vector<Profile> profiles(graph.size());
  for (const NodeId node : order) {
    const Op op = graph.op(node);
    if (!is_value(op) || graph.elements(node) == 1) continue;
    Profile& profile = profiles[node];
    if (is_elementwise(op)) {
      profile.cost = 1;
      for (const NodeId operand : graph.operands(node)) {
        const Profile& part = profiles[operand];
        profile.footprint = std::max(profile.footprint, part.footprint);
        profile.contiguous &= part.contiguous;
        profile.cost = std::min(profile.cost + part.cost, kCostCap);
        profile.flat &= part.flat;
      }
    } else if (is_movement(op) || op == Op::Index) {
      profile = moved(graph, node, profiles[graph.operand(node)]);
    } else {
      const Dims shape = graph.shape(node);
      profile = {graph.elements(node), unit_axes(shape) | fastest_axis(shape), 0, op != Op::Reduce};
    }
  }
  return profiles;
}

}  // namespace uir::lowering
