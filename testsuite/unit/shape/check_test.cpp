#include "shape/check.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "eval/eval.hpp"
#include "shape/evaluate.hpp"
#include "shape_request/answer.hpp"
#include "support/workspace.hpp"

namespace uir::shape {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// A random op on `%x`, whose shape is `shape`, as the statements that define `%y`.
std::string random_step(std::mt19937& random, const std::string& x, const std::string& y,
                        Extents shape) {
  const auto pick = [&](int64_t count) { return static_cast<int64_t>(random() % count); };
  const auto define = [&](const std::string& op, const std::string& rest) {
    return fmt::format("{} = {} {} {}\n", y, op, x, rest);
  };
  const auto zeros = [](size_t count) {
    return fmt::format("{}", fmt::join(std::vector<int>(count), " "));
  };
  const int64_t rank = std::ssize(shape);
  const bool small = element_count(shape) < 60;
  switch (rank == 0 ? pick(2) : small ? pick(10) : 7 + pick(3)) {
    case 0: return define("stack", pick(2) == 0 ? x : "");
    case 1:
      if (rank == 0) shape = {1, 1};
      for (int64_t& extent : shape) extent = extent == 1 ? 1 + pick(3) : extent;
      return define("expand", "shape=" + list_text(shape));
    case 2: {
      const int64_t last = shape[pick(rank)];
      return define("reshape", "shape=" + list_text(Extents{element_count(shape) / last, 1, last}));
    }
    case 3:
      std::iota(shape.begin(), shape.end(), 0);
      std::ranges::shuffle(shape, random);
      return define("permute", "order=" + list_text(shape));
    case 4:
      shape.resize(2 * rank);
      for (int64_t& added : shape) added = pick(3) / 2;
      return define("pad", "pads=" + list_text(shape));
    case 5:
      if (rank != 2) return define("sub", x);
      return fmt::format("{1}t = permute {0} order=[1 0]\n{1} = matmul {0} {1}t\n", x, y);
    case 6:
      return fmt::format("{1}s = reduce {0} op=add pop={2}\n{1} = gradient {1}s {0}\n", x, y, rank);
    case 7:
      for (int64_t& extent : shape) extent = 1 + pick(extent);
      return define("shrink", zeros(rank) + " shape=" + list_text(shape));
    case 8: return define("index", zeros(1 + pick(rank)));
    default: return define("reduce", fmt::format("op=max pop={}", 1 + pick(rank)));
  }
}

TEST(ShapeCheck, TheRulesAgreeWithTheEvaluatorOnRandomPrograms) {
  std::mt19937 random(5);
  for (int round = 0; round < 100; ++round) {
    std::string text = "%b = buffer 6 dtype=f32 slot=0\n%v0 = load %b\n";
    Program program = load_program(Source("case", text));
    for (int step = 0; step < 8; ++step) {
      const auto shape = program.graph.shape(program.find(fmt::format("v{}", step)));
      text += random_step(random, fmt::format("%v{}", step), fmt::format("%v{}", step + 1),
                          {shape.begin(), shape.end()});
      program = load_program(Source("case", text));
    }
    SCOPED_TRACE(text);
    EXPECT_THAT(check(program).mismatches, testing::IsEmpty());
    for (const Binding& binding : std::span(program.bindings).subspan(1)) {
      Inputs computed;
      for (const NodeId operand : program.graph.operands(binding.node)) {
        computed.operands.push_back(evaluate(program, operand).value.shape);
      }
      const Tensor value = evaluate(program, binding.node).value;
      const auto rule = rule_of(program.graph, binding.node);
      EXPECT_EQ(rule ? output_shape(*rule, computed) : std::nullopt, value.shape);
      EXPECT_EQ(element_count(value.shape), std::ssize(value.elements));
    }
  }
}

TEST(ShapeCheck, FindsANodeThatBreaksItsRule) {
  Graph graph;
  const NodeId six = graph.param(0, DType::F32, Extents{6});
  const NodeId four = graph.make(Op::Reshape, six, Extents{2, 2});
  const NodeId grown = graph.make(Op::Expand, six, Extents{12});
  const NodeId sum = graph.make(Op::Add, {six, grown});
  const std::vector<Mismatch> found = check(graph).mismatches;
  ASSERT_EQ(found.size(), 3);
  EXPECT_EQ(found[0].node, four);
  EXPECT_EQ(found[1].message, "the shape is [12], but dims([extent(0,0)]) gives [6]");
  EXPECT_EQ(found[2].node, sum);
}

TEST(ShapeRequests, AnswerWithValuesGapsAndDeclines) {
  const auto ask = [](const char* request) { return answer(json::parse(request)); };
  EXPECT_EQ(ask(R"j({"action":"eval","hex":"0100","operands":[[3,"SYMBOLIC"]],"declared":[1]})j"),
            json::parse(R"({"gap":true,"consistent":true})"));
  EXPECT_EQ(
      ask(R"j({"action":"eval","expr":"reduce(x,[0])","operands":[{"name":"x","shape":[3,"SYMBOLIC"]}]})j"),
      json::parse(R"({"value":["SYMBOLIC"]})"));
  EXPECT_EQ(ask(R"({"action":"decode","hex":"0100","level":"dim"})")["tag"], 1);
  EXPECT_EQ(ask(R"({"action":"check","program":"%a = add 1 2"})")["nodes"], 3);
  EXPECT_EQ(ask(R"({"action":"check","program":"%a = add 1"})")["diagnostics"][0]["line"], 1);
  for (const char* request :
       {"[]", "{}", R"({"action":"x"})", R"({"action":"encode","expr":1})", R"({"action":"eval"})",
        R"({"action":"eval","hex":"0400","param":[1]})",
        R"({"action":"eval","hex":"0400","params":[1.5]})",
        R"({"action":"eval","hex":"0400","params":[9223372036854775808]})",
        R"({"action":"eval","hex":"0400","operands":[1]})",
        R"({"action":"decode","hex":"","level":"x"})"}) {
    EXPECT_THROW(ask(request), BadRequest) << request;
  }
}

TEST(ShapeCommand, PrintsAnswersAndExitsByVerdict) {
  const test::Workspace folder;
  const auto run = [&](const std::string& arguments) {
    const test::ShellResult result = folder.shell("uir-oracle shape " + arguments);
    return fmt::format("{} {}{}", result.exit, result.out, result.err);
  };
  EXPECT_EQ(run("encode 'extent(1,last)'"), "0 02 01 FF\n");
  EXPECT_EQ(run("encode 'param(3)' | uir-oracle shape decode -"), "0 param(3)\n");
  EXPECT_EQ(run("decode 01 02 --json"),
            "0 {\"expr\":\"same_as(2)\",\"hex\":\"01 02\",\"level\":\"shape\"}\n");
  EXPECT_EQ(run("decode 00"), "2 declined: ZeroTag: 00 is never a tag\n");
  EXPECT_EQ(run("eval 'mul(extent(x,0),param(1))' --operand scalar --operand x=3 --params=-1,5"),
            "0 15\n");
  EXPECT_EQ(run("eval --hex 0100 --operand 2,SYMBOLIC"), "0 gap\n");
  EXPECT_EQ(run("eval 'same_as(0)' --operand '[2 3]' --declared 3,2"),
            "1 [2,3]: not the declared shape\n");
  EXPECT_THAT(run("eval 'same_as(0)' --operand 2x3"), HasSubstr("3 error: `operands` takes only"));
  folder.write("good.uir", "%a = stack 1 2\n%b = reduce %a op=add\n");
  folder.write("bad.uir", "%a = stack 1 2\n%b = reshape %a shape=[3]\n");
  EXPECT_EQ(run("check good.uir"), "0 pass: 4 nodes held against their rules\n");
  EXPECT_THAT(run("check bad.uir"),
              testing::AllOf(testing::StartsWith("2 "), HasSubstr("invalid: line 2")));
  EXPECT_THAT(run("check bad.uir --json"), HasSubstr("\"decline\":\"InvalidProgram\""));
}

}  // namespace
}  // namespace uir::shape
