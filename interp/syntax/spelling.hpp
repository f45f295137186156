#pragma once

#include <functional>

#include "ir/graph.hpp"
#include "syntax/statement.hpp"

namespace uir {

/// The statement that makes a node, in its graph's dialect, without a name. `refer` spells each
/// operand. A buffer's data is left out.
Statement spell(const Graph& graph, NodeId node, const std::function<Term(NodeId)>& refer);

/// Moves the statement's lists, and a param's slot, to where the other dialect writes them. Going
/// to the draft, each list must be written out as a list of literals, and a param's limits are
/// lost.
void respell(Statement& statement, Dialect to);

}  // namespace uir
