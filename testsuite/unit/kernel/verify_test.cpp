#include "kernel/verify.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "base/undecided.hpp"
#include "emit/emit.hpp"
#include "kernel/json.hpp"
#include "kernel/names.hpp"
#include "kernel/run.hpp"
#include "kernel/text.hpp"
#include "sketch.hpp"

namespace uir::kernel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> codes_of(const std::vector<Problem>& problems) {
  std::vector<std::string> codes;
  codes.reserve(problems.size());
  for (const Problem& problem : problems) codes.push_back(problem.code);
  return codes;
}

/// The problems of a kernel whose slot 0 is an array of U32.
std::vector<std::string> problems_of(const std::function<void(Sketch&)>& write) {
  Sketch sketch;
  sketch.array("x", Type::U32, 4);
  write(sketch);
  return codes_of(verify(sketch.finish()).problems);
}

TEST(KernelVerify, EachFaultIsReportedOnceUnderItsCode) {
  using enum Kind;
  const std::vector<std::pair<std::string, std::function<void(Sketch&)>>> cases{
      {"operand-count", [](Sketch& k) { k.add(Select, {k.u32(1)}); }},
      {"operand-count", [](Sketch& k) { k.add(Return, {0}); }},
      {"result-presence",
       [](Sketch& k) {
         k.add({Barrier, {}, 7});
       }},
      {"dangling-result-ref", [](Sketch& k) { k.unary(UnOp::BitNot, k.add(Copy, {5})); }},
      {"dangling-result-ref",
       [](Sketch& k) {
         Id inner = 0;
         k.loop("i", k.u32(2), [&](Id i) { inner = i; });
         k.add(Copy, {inner});
       }},
      {"literal-pool-out-of-range", [](Sketch& k) { k.add(Literal, {3}); }},
      {"child-body-out-of-range", [](Sketch& k) { k.add(StructuredBlock, {0}); }},
      {"child-body-unused", [](Sketch& k) { k.child([&] { k.barrier(); }); }},
      {"child-body-reused",
       [](Sketch& k) { k.add(StructuredBlock, {k.child([] {})}), k.add(Region, {0}); }},
      {"unknown-slot", [](Sketch& k) { k.load(3, k.u32(0)); }},
      {"axis-range", [](Sketch& k) { k.local_id(3); }},
      {"operand-type", [](Sketch& k) { k.binary(BinOp::Add, k.u32(1), k.i32(1)); }},
      {"operand-type", [](Sketch& k) { k.binary(BinOp::Shl, k.f32(1), k.f32(1)); }},
      {"operand-type", [](Sketch& k) { k.store(0, k.u32(0), k.f32(1)); }},
      {"operand-type", [](Sketch& k) { k.load(0, k.f32(0)); }},
      {"operand-type", [](Sketch& k) { k.when(k.u32(1), [] {}); }},
      {"operand-type", [](Sketch& k) { k.cast(k.f32(1), Type::I8); }},
      {"memory-class",
       [](Sketch& k) {
         k.add(LoadShared, {0, k.u32(0)});
       }},
      {"access-rights",
       [](Sketch& k) {
         k.last_array().visibility = Visibility::ReadOnly, k.store(0, k.u32(0), k.u32(0));
       }},
      {"access-rights",
       [](Sketch& k) { k.last_array().visibility = Visibility::WriteOnly, k.load(0, k.u32(0)); }},
      {"unpaired-carrier", [](Sketch& k) { k.add(LoopCarrier, {}, "sum"); }},
      {"unpaired-loop-index",
       [](Sketch& k) { k.loop("i", k.u32(1), [&](Id) { k.add(LoopIndex, {}, "j"); }); }},
      {"unpaired-tag", [](Sketch& k) { k.add(AsyncWait, {}, "fill"); }},
      {"unpaired-tag", [](Sketch& k) { k.add(Resume, {}, "page"); }},
      {"unknown-callee", [](Sketch& k) { k.add(Call, {}, "mystery"); }},
      {"unknown-extension", [](Sketch& k) { k.add(OpaqueExpr, {}, "vendor"); }},
      {"unknown-extension", [](Sketch& k) { k.add(OpaqueNode, {}, "vendor"); }},
      {"indirect-dispatch",
       [](Sketch& k) { k.loop("i", k.u32(1), [&](Id) { k.add(IndirectDispatch, {0}); }); }},
      {"duplicate-binding-slot",
       [](Sketch& k) { k.array("y", Type::U32, 1), k.last_array().slot = 0; }},
      {"workgroup-binding-in-host-range",
       [](Sketch& k) { k.last_array().memory_class = MemoryClass::Shared; }},
      {"host-binding-in-workgroup-range",
       [](Sketch& k) { k.last_array().slot = kFirstInternalSlot; }},
      {"binding-data", [](Sketch& k) { k.last_array().data = {1}; }},
  };
  for (size_t k = 0; k < cases.size(); ++k) {
    EXPECT_THAT(problems_of(cases[k].second), ElementsAre(cases[k].first)) << "case " << k;
  }
}

TEST(KernelVerify, ABlockIsNoScope) {
  EXPECT_THAT(problems_of([](Sketch& k) {
                Id inner = 0;
                k.add(Kind::StructuredBlock, {k.child([&] { inner = k.u32(1); })});
                k.store(0, inner, inner);
              }),
              IsEmpty());
}

TEST(KernelVerify, CollectsEveryProblemWithItsPlace) {
  Sketch k({0, 1, 1});
  k.loop("i", k.u32(2), [&](Id i) { k.load(9, i); });
  Kernel kernel = k.finish();
  kernel.body.ops.push_back({Kind::SubgroupSize, {}, 0});
  const std::vector<Problem> problems = verify(kernel).problems;
  ASSERT_THAT(codes_of(problems),
              ElementsAre("dispatch-zero-dim", "unknown-slot", "duplicate-result-id"));
  EXPECT_EQ(to_text(problems[1]),
            "body.child_bodies[0].ops[1]: no binding has slot 9 [unknown-slot]");
}

constexpr std::string_view kCounter = R"({"id":"count",
  "bindings":{"slots":[{"slot":2,"element_type":"F32","element_count":null,"memory_class":"Global","visibility":"WriteOnly","name":"out"}]},
  "dispatch":{"workgroup_size":[3,1,1]},
  "body":{"literals":[{"F32":0.5}],"child_bodies":[],"ops":[
    {"kind":"LocalInvocationId","operands":[0],"result":10},
    {"kind":{"Cast":{"target":"F32"}},"operands":[10],"result":20},
    {"kind":"Literal","operands":[0],"result":30},
    {"kind":{"BinOpKind":"Mul"},"operands":[20,30],"result":40},
    {"kind":"StoreGlobal","operands":[2,10,40],"result":null}]}})";

TEST(KernelJson, ReadsAKernelWrittenByHand) {
  const Reading reading = read_json(kCounter);
  ASSERT_THAT(codes_of(reading.problems), IsEmpty());
  EXPECT_THAT(run(reading.kernel).buffers.at(2), ElementsAre(0, 0x3f000000, 0x3f800000));
  EXPECT_THAT(to_text(reading.kernel),
              HasSubstr("  %40: F32 = Mul %20 0.5\n  StoreGlobal @out %10 %40\n"));
}

TEST(KernelJson, NamesWhatIsMalformed) {
  const auto complaint = [](std::string_view from, std::string_view to) {
    std::string text(kCounter);
    return to_text(read_json(text.replace(text.find(from), from.size(), to)).problems.at(0));
  };
  EXPECT_THAT(complaint("\"Mul\"", "\"Times\""),
              HasSubstr("body.ops[3]: 'BinOpKind' must be one of Add, Sub"));
  EXPECT_THAT(complaint("[20,30]", "[20,-1]"),
              HasSubstr("must be an integer from 0 to 4294967295, not -1"));
  EXPECT_THAT(complaint("\"result\":10", "\"reslut\":10"), HasSubstr("has no key 'reslut'"));
  EXPECT_THAT(complaint("\"target\":\"F32\"", ""), HasSubstr("'Cast' lacks the key 'target'"));
  EXPECT_THAT(complaint("\"F32\",", "\"F64\","),
              HasSubstr("must be one of Void, Bool, I8, I32, U32, F32"));
  EXPECT_THAT(complaint("\"out\"", "7"),
              HasSubstr("in bindings.slots[0], 'name' must be a string"));
  EXPECT_THAT(complaint("[3,1,1]", "[3,1,1"), HasSubstr("not JSON: parse error at line 3"));
  EXPECT_THAT(complaint("\"result\":40", "\"result\":4000000000"), HasSubstr("result-id-range"));
}

TEST(KernelJson, EveryKindAndOddFloatSurvivesTheRoundTrip) {
  Sketch k;
  for (const float odd : {-0.0F, 1e-45F, 7.038531e-26F, -INFINITY, NAN}) k.f32(odd);
  for (size_t kind = 0; kind < spellings<Kind>().size(); ++kind) {
    k.add({.kind = static_cast<Kind>(kind),
           .name = "n\"",
           .target = Type::I8,
           .count_offset = 5,
           .extension = std::make_shared<Extension>(Extension{3, {1, 255}})});
  }
  const std::string text = to_json(k.finish());
  const Reading reading = read_json(text);
  EXPECT_EQ(to_json(reading.kernel), text);
  EXPECT_EQ(reading.kernel.body.literals[2].bits, std::bit_cast<uint32_t>(7.038531e-26F));
}

/// Whatever a slip makes of a kernel, it is refused or else it can be listed, run and printed.
TEST(KernelVerify, ShieldsEveryConsumerFromSlips) {
  std::mt19937 random(8);
  const std::vector<uint32_t> data(128, 3);
  const std::array originals{subgroup_sums(data), histogram(data, true), tiled_matmul(data, data)};
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    Kernel kernel = originals[round % originals.size()];
    std::vector<Op*> ops;
    for_each_op(kernel.body, [&](Op& op, Body&) { ops.push_back(&op); });
    Op& op = *ops[random() % ops.size()];
    if (random() % 2 == 0 || op.operands.empty()) {
      op.kind = static_cast<Kind>(random() % spellings<Kind>().size());
    } else {
      op.operands[random() % op.operands.size()] = random() % ops.size();
    }
    if (!verify(kernel).problems.empty()) continue;
    ++accepted;
    EXPECT_THAT(to_text(kernel), HasSubstr("body {"));
    EXPECT_NO_THROW(run(kernel));
    try {
      EXPECT_THAT(emit_cuda(kernel), HasSubstr("__global__"));
    } catch (const Undecided& refusal) {
      EXPECT_THAT(refusal.what(), HasSubstr("cannot be printed as CUDA"));
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace uir::kernel
