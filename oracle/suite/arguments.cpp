#include "suite/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "eval/eval.hpp"

namespace uir {
namespace {

constexpr size_t kMostEdges = 48;
constexpr size_t kRandomAfterCross = 200;
constexpr size_t kRandomWithoutCross = 2000;

std::vector<Bits> edges_of(const Graph& graph, DType dtype, Interval limits) {
  std::vector<Bits> edges;
  const auto add = [&](Bits bits) {
    const bool possible = dtype == DType::F32 ? !is_nan(bits) || bits == kCanonicalNan
                                              : limits.contains(as_i32(bits));
    if (possible && edges.size() < kMostEdges && std::ranges::count(edges, bits) == 0) {
      edges.push_back(bits);
    }
  };
  for (const Bits bits : edge_values(dtype)) add(bits);
  const auto add_with_neighbours = [&](Bits bits) {
    for (const Bits near :
         {bits, bits - 1, bits + 1, dtype == DType::F32 ? bits ^ 1U << 31 : -bits}) {
      add(near);
    }
  };
  if (dtype != DType::F32) {
    add_with_neighbours(to_bits(limits.lo));
    add_with_neighbours(to_bits(limits.hi));
  }
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph.op(id) == Op::Const && graph.dtype(id) == dtype) add_with_neighbours(graph.bits(id));
  }
  return edges;
}

}  // namespace

ArgumentLists::ArgumentLists(const Graph& graph, NodeId expression, uint64_t seed)
    : sampler_(seed) {
  for (const NodeId id : graph.params(expression)) {
    const DType dtype = graph.dtype(id);
    const Interval limits = graph.param_limits(id).value_or(Interval::whole(dtype));
    params_.push_back({graph.slot(id),
                       dtype,
                       {graph.shape(id).begin(), graph.shape(id).end()},
                       limits,
                       edges_of(graph, dtype, limits)});
  }
  if (params_.size() > 2) {
    crossed_ = 0;
    total_ = kRandomWithoutCross;
    return;
  }
  for (const Param& param : params_) crossed_ *= param.edges.size();
  total_ = crossed_ + (params_.empty() ? 0 : kRandomAfterCross);
}

bool ArgumentLists::next(Arguments& arguments) {
  if (given_ == total_) return false;
  size_t digits = given_;
  for (const Param& param : params_) {
    std::vector<Bits>& elements = arguments[param.slot];
    elements.assign(element_count(param.shape), param.edges[digits % param.edges.size()]);
    digits /= param.edges.size();
    if (given_ >= crossed_) std::ranges::generate(elements, [&] { return random_element(param); });
  }
  ++given_;
  return true;
}

Bits ArgumentLists::random_element(const Param& param) {
  const uint64_t choice = sampler_.below(4);
  if (choice < 2) return sampler_.pick(param.edges);
  const Bits bits = choice == 2 ? sampler_.ordinary(param.dtype) : sampler_.wide(param.dtype);
  if (param.dtype == DType::F32 || param.limits.contains(as_i32(bits))) return bits;
  return to_bits(sampler_.between(param.limits.lo, param.limits.hi));
}

std::string ArgumentLists::text(const Arguments& arguments) const {
  std::vector<std::string> parts;
  for (const Param& param : params_) {
    const Tensor value{param.dtype, param.shape, arguments.at(param.slot)};
    parts.push_back(fmt::format("param {} = {}", param.slot, value.text(16)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace uir
