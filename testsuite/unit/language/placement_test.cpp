#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "explain/explain.hpp"
#include "language/programs.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;

constexpr const char* kRunningSum = R"(%b = buffer 1 dtype=i32 slot=0
%cell = shrink %b 0 shape=[]
%i = range 3
%j = range 2
%acc = load %cell
%row = mul %i 2
%term = add %row %j
%next = add %acc %term
%write = store %cell %next
%inner = end %write %j
%outer = end %inner %i
%b1 = after %b %outer
)";

uint32_t depth_of(const std::string& text, const char* name) {
  const Program program = load_text(text);
  const Schedule& schedule = program.schedule;
  return schedule.loops[schedule.place[schedule.resolve(program.find(name))]].depth;
}

TEST(Placement, HoistsValuesAndSinksTheAccumulator) {
  EXPECT_EQ(depth_of(kRunningSum, "row"), 1);
  EXPECT_EQ(depth_of(kRunningSum, "acc"), 2);
  EXPECT_THAT(find_warnings(load_text(kRunningSum)), testing::IsEmpty());
}

TEST(Placement, OnlyALiveUserPins) {
  const std::string sum = kRunningSum;
  EXPECT_EQ(depth_of(sum + "%again = load %cell\n%unused = add %again 1", "acc"), 0);
  EXPECT_EQ(depth_of(sum + "%dead = add %acc %i", "acc"), 2);
  EXPECT_EQ(depth_of(sum + "%ignored = call 7 %acc", "acc"), 2);
  EXPECT_EQ(depth_of(sum + "%p = param 0 dtype=i32\n%f = add %p 1\n%used = call %f %acc", "acc"),
            0);
  // The negation inside `sub` depends on no range.
  EXPECT_EQ(depth_of(sum + "%dead = sub %j %acc", "acc"), 0);
}

TEST(Placement, NeedsNoStackForLongChains) {
  std::string text = "%f0 = param 0 dtype=i32\n";
  for (int at = 1; at <= 50000; ++at) text += fmt::format("%f{} = call %f{} %f0\n", at, at - 1);
  const Program program = load_text(text + "%y = call %f50000 4\n%t = assert %y 4");
  EXPECT_EQ(program.graph.integer(program.graph.operand(program.schedule.asserts[0].node)), 4);
}

TEST(LoopRule, CountsUnusedNodesButNotListsOfSizes) {
  EXPECT_FALSE(load_text("%b = buffer 99 dtype=i32 slot=0\n%v = stack 1 2").allows_loops());
  EXPECT_TRUE(load_text("%v = stack 1 2\n%unused = add %v %v").allows_loops());
  EXPECT_TRUE(load_text("%b = buffer 33 dtype=i32 slot=0\n%v = load %b").allows_loops());
  const std::string list = fmt::format("[{}]", fmt::join(std::vector(33, 1), " "));
  EXPECT_FALSE(load_text("%b = buffer 33 " + list + " dtype=i32 slot=0", kOfficial).allows_loops());
  EXPECT_TRUE(load_text("%data = " + list, kOfficial).allows_loops());
}

TEST(Explain, ShowsTheNestAndWhyEachLoadIsWhereItIs) {
  const std::string text = explain_text(load_text(kRunningSum));
  EXPECT_THAT(text, testing::ContainsRegex(R"(6 \|   %row = mul %i 2 +i32 in \[0, 4\])"));
  EXPECT_THAT(text,
              HasSubstr("moved into the loop %j, which holds all its users, to see what %write"));
  EXPECT_THAT(explain_text(load_text(std::string(kRunningSum) + "%pin = add %acc 1")),
              HasSubstr("because %pin uses it outside that loop"));
}

TEST(Explain, DrawsAndSerializesTheSameNest) {
  const Program program = load_text(kRunningSum);
  const NodeId acc = program.find("acc");
  EXPECT_THAT(explain_dot(program),
              HasSubstr(fmt::format("n{} -> n{};", acc, program.find("next"))));
  EXPECT_THAT(explain_dot(program), HasSubstr("label=\"loop %j\""));
  const nlohmann::json json = explain_json(program);
  const nlohmann::json& loop = json["loops"][json["nodes"][acc]["loop"].get<size_t>()];
  EXPECT_EQ(loop["range"], program.find("j"));
  EXPECT_EQ(json["loops"][loop["parent"].get<size_t>()]["range"], program.find("i"));
}

}  // namespace
}  // namespace uir::test
