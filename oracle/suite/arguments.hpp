#pragma once

#include <map>
#include <string>
#include <vector>

#include "grade/samples.hpp"
#include "ir/graph.hpp"

namespace uir {

/// The values on which a simplified expression is compared with its original, the plainest first.
/// A param's edges are its dtype's, its limits, and the graph's constants with their neighbours.
/// Up to two params get every pair of edges; then come random mixes of edges and other values.
class ArgumentLists {
 public:
  /// By slot, the elements of each param.
  using Arguments = std::map<uint32_t, std::vector<Bits>>;

  ArgumentLists(const Graph& graph, NodeId expression, uint64_t seed);

  /// Gives false once there are no more.
  bool next(Arguments& arguments);

  /// `param 0 = -1, param 1 = nan`
  std::string text(const Arguments& arguments) const;

 private:
  struct Param {
    uint32_t slot = 0;
    DType dtype = DType::I32;
    std::vector<int64_t> shape;
    Interval limits;
    std::vector<Bits> edges;
  };

  Bits random_element(const Param& param);

  std::vector<Param> params_;
  Sampler sampler_;
  size_t crossed_ = 1;  ///< How many lists come from the cross product.
  size_t total_ = 0;
  size_t given_ = 0;
};

}  // namespace uir
