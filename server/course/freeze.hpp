#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/assignment_file.hpp"
#include "course/assignments.hpp"
#include "jobs/frozen_suite.hpp"

namespace uir::server {

struct Frozen {
  FrozenSuite suite;
  std::vector<TestEntry> entries;
  std::optional<std::string> selection;  ///< See Assignment.
};

/// Reads and generates the chosen tests. Throws Undecided if the choice leaves nothing to score, or
/// if one of its patterns matches nothing.
Frozen freeze(const TestChoice& choice);

/// Throws Undecided, naming them, if there are tests that the oracle cannot judge or disagrees
/// with.
void require_sound(const FrozenSuite& suite);

}  // namespace uir::server
