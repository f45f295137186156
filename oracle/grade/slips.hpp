#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "program/program.hpp"

namespace uir {

/// A mistake that compilers make, as a rewrite of the graph.
struct Slip {
  std::string code;
  std::string text;  ///< Completes "the program gives the kernel's bits if ...".
  /// Given the copy of a node of the original, gives what its users take in its place. It must
  /// not change a value that an offset is made of, as nothing proves the offset again.
  std::function<NodeId(Graph& graph, NodeId copy, NodeId original)> replace;
};

/// The slips to try on a program, the more common first.
std::vector<Slip> slips_for(const Program& program);

/// Nothing if the slip applies to no node. Throws InvalidProgram or LimitExceeded.
std::optional<Program> rewritten(const Program& program, const Slip& slip);

}  // namespace uir
