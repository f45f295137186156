#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "program/program.hpp"

namespace uir {

/// The loop nest, with each value's type and interval and the reason for each load's place.
std::string explain_text(const Program& program);

/// The graph for Graphviz, with a cluster for each loop.
std::string explain_dot(const Program& program);

/// The same for the page. Operands come before their users in `nodes`.
///
///     {"nodes": [{"id": 7, "name": "sum",      // "" for a literal or a step of an expansion
///                 "label": "%sum", "op": "add", "text": "add %old %x", "type": "f32",
///                 "kind": "value",             // or "constant", "memory", "effect", "assert"
///                 "line": 12, "operands": [5, 6], "loop": 1,
///                 "interval": [0, 7],          // where one is known
///                 "reason": "..."}],           // on a load
///      "loops": [{"id": 1, "parent": 0, "range": 3, "end": 9,   // all null for loop 0
///                 "axis": "loop", "body": [5, 7, 8]}]}          // an `end` stands for its loop
nlohmann::json explain_json(const Program& program);

}  // namespace uir
