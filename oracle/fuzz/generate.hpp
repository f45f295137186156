#pragma once

#include <cstdint>
#include <string>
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
/// may call it. Throws Undecided if the oracle refuses what was written to be valid.
Test generate_test(const Syllabus& syllabus, uint64_t seed);

/// Different tests for an assignment, named `generated/...`, that nobody can foresee without the
/// secret. None asks for more simplifying than the suite does. Throws as require_taught does.
std::vector<Test> fresh_tests(const Syllabus& syllabus, size_t count, std::string_view secret);

/// A name for a test's file: the stem, after the prefix by which the official course tells what a
/// run test expects.
std::string file_name(const Test& test, std::string_view stem);

}  // namespace uir::fuzz
