#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "suite/test.hpp"

namespace uir::fuzz {

inline constexpr int kLastWeek = 10;

/// What a compiler is expected to know.
struct Syllabus {
  int week = kLastWeek;  ///< Programs use what the course has taught up to this week.
  Dialect dialect = Dialect::Draft;
  std::vector<TestKind> kinds;  ///< Unless empty, only tests of these kinds.
};

/// Throws Undecided for a week that the course lacks, or a kind that it has not taught by then.
void require_taught(const Syllabus& syllabus);

/// A test that `lint` accepts, and that depends on nothing but the arguments. Any number of threads
/// may call it.
Test generate_test(const Syllabus& syllabus, uint64_t seed);

/// Different tests for an assignment, named `generated/...`, that nobody can foresee without the
/// secret. None asks for more simplifying than the suite does. Throws as require_taught does.
std::vector<Test> fresh_tests(const Syllabus& syllabus, size_t count, std::string_view secret);

}  // namespace uir::fuzz
