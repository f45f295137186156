#include "fuzz/generate.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fuzz/coverage.hpp"
#include "suite/lint.hpp"

namespace uir::fuzz {
namespace {

using testing::Contains;
using testing::Key;
using testing::Not;

Coverage cover(const Syllabus& syllabus, uint64_t count) {
  Coverage coverage;
  for (uint64_t seed = 0; seed < count; ++seed) coverage.add(generate_test(syllabus, seed));
  return coverage;
}

TEST(Generator, UsesNothingBeforeItsWeek) {
  const std::map<std::string, int> first_weeks{
      {"buffer", 2},      {"range", 3},       {"reduce", 4},      {"expand", 4},
      {"reshape", 5},     {"pad", 5},         {"gradient", 6},    {"sub", 6},
      {"axis=thread", 7}, {"axis=upcast", 7}, {"axis=global", 8}, {"mma", 9},
      {"axis=device", 10}};
  for (const Dialect dialect : {Dialect::Draft, Dialect::Official}) {
    for (int week = 1; week <= kLastWeek; ++week) {
      const Coverage coverage = cover({week, dialect}, 25);
      for (const auto& [op, first] : first_weeks) {
        if (first <= week) continue;
        EXPECT_THAT(coverage.ops, Not(Contains(Key(op)))) << "in week " << week;
      }
    }
  }
}

TEST(Generator, ReachesEveryOpAndTheDeepRules) {
  const Coverage coverage = cover({kLastWeek, Dialect::Draft, {TestKind::Run}}, 1200);
  for (const char* op :
       {"add",         "after",       "alloc",      "assert",   "bitcast", "buffer",  "call",
        "cast",        "cmpeq",       "cmplt",      "const",    "detach",  "div",     "end",
        "exp",         "exp2",        "expand",     "fdiv",     "floor",   "index",   "gradient",
        "load",        "log",         "log2",       "matmul",   "max",     "mma",     "mod",
        "mul",         "neg",         "pad",        "param",    "range",   "permute", "recip",
        "reduce",      "relu",        "reshape",    "shl",      "shrink",  "sin",     "sqrt",
        "stack",       "stage",       "store",      "sub",      "where",   "xor",     "axis=upcast",
        "axis=thread", "axis=global", "axis=local", "axis=warp"}) {
    EXPECT_THAT(coverage.ops, Contains(Key(op)));
  }
  for (const char* rule : {"shrink-unprovable", "store-conflict", "dtype-mismatch", "bad-literal",
                           "slot-reused", "bad-movement", "call-argument", "division-by-zero"}) {
    EXPECT_THAT(coverage.rules, Contains(Key(rule)));
  }
}

TEST(Generator, FreshTestsFollowTheSecretAndAreSound) {
  const auto texts = [](std::string_view secret) {
    std::set<std::string> all;
    for (const uir::Test& test : fresh_tests({5, Dialect::Official}, 20, secret)) {
      EXPECT_TRUE(test.name.starts_with("generated/")) << test.name;
      EXPECT_TRUE(lint(test).empty()) << test.text;
      all.insert(test.text);
    }
    return all;
  };
  const std::set<std::string> first = texts("open sesame");
  EXPECT_EQ(first.size(), 20);
  EXPECT_EQ(texts("open sesame"), first);
  for (const std::string& text : texts("open sesame!")) EXPECT_FALSE(first.contains(text));
}

TEST(Generator, RefusesWhatTheCourseLacks) {
  EXPECT_THROW(generate_test({0}, 1), Undecided);
  EXPECT_THROW(generate_test({11}, 1), Undecided);
  EXPECT_THROW(generate_test({1, Dialect::Draft, {TestKind::Render}}, 1), Undecided);
}

}  // namespace
}  // namespace uir::fuzz
