#include <algorithm>
#include <bit>
#include <cmath>

#include "kernel/arithmetic.hpp"
#include "kernel/machine.hpp"

namespace uir::kernel {
namespace {

/// Half `which` of a word that packs two 16-bit floats, the low one first.
float unpack(MmaElement format, uint32_t word, uint32_t which) {
  const uint32_t half = word >> (16 * which) & 0xffff;
  if (format == MmaElement::BF16) return std::bit_cast<float>(half << 16);
  const auto exponent = static_cast<int>(half >> 10 & 31);
  const uint32_t fraction = half & 1023;
  float magnitude = std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction + 1024),
                               std::max(exponent, 1) - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return half >> 15 ? -magnitude : magnitude;
}

}  // namespace

bool Machine::step_subgroup(std::span<Invocation> lanes) {
  std::vector<Invocation*> active;
  std::vector<uint32_t> earliest;
  for (Invocation& lane : lanes) {
    if (lane.state != State::AtSubgroupOp) continue;
    std::vector<uint32_t> here = position(lane);
    if (active.empty() || here < earliest) {
      active = {&lane};
      earliest = std::move(here);
    } else if (here == earliest) {
      active.push_back(&lane);
    }
  }
  if (active.empty()) return false;

  const Instruction& step = instruction(*active.front());
  if (step.op->kind == Kind::MatrixMma) {
    multiply_fragments(active);
  } else if (step.op->kind == Kind::SubgroupBallot || step.op->kind == Kind::SubgroupReduce) {
    uint32_t total = 0;
    for (const Invocation* lane : active) {
      const uint32_t bits = value(*lane, 0);
      if (step.op->kind == Kind::SubgroupBallot) {
        total |= bits << lane->number % kSubgroupSize;
      } else {
        total = lane == active.front()
                    ? bits
                    : *apply(bin_op_of(step.op->reduce_op), step.type, total, bits);
      }
    }
    for (Invocation* lane : active) result(*lane) = total;
  } else {
    exchange(lanes, active);
  }
  for (Invocation* lane : active) {
    ++lane->at;
    lane->state = State::Running;
  }
  return true;
}

void Machine::exchange(std::span<Invocation> lanes, const std::vector<Invocation*>& active) {
  const bool uniform = instruction(*active.front()).op->kind == Kind::SubgroupBroadcast;
  const int64_t first = integer(*active.front(), 1);
  for (Invocation* lane : active) {
    const int64_t source = integer(*lane, 1);
    if (uniform && source != first) {
      fail("subgroup-lane", *lane, "broadcasts from lane {}, and an earlier lane from lane {}",
           source, first);
    }
    if (static_cast<uint64_t>(source) >= lanes.size() ||
        std::ranges::count(active, &lanes[source]) == 0) {
      fail("subgroup-lane", *lane, "reads lane {}, which does not take part", source);
    }
    result(*lane) = value(lanes[source], 0);
  }
}

/// Lane 4g + t holds, in pairs from 2t and 2t + 8, the rows g and g + 8 of A and the column g of B;
/// and of C those rows at the columns 2t and 2t + 1. This is the layout of PTX's mma.m16n8k16.
void Machine::multiply_fragments(const std::vector<Invocation*>& active) {
  if (active.size() != kSubgroupSize) {
    fail("subgroup-lane", *active.front(), "runs MatrixMma with {} of {} lanes", active.size(),
         kSubgroupSize);
  }
  const MmaElement format = instruction(*active.front()).op->mma.a_type;
  for (uint32_t lane = 0; lane < kSubgroupSize; ++lane) {
    Invocation& self = *active[lane];
    for (uint32_t c = 0; c < 4; ++c) {
      const uint32_t column = lane % 4 * 2 + c % 2;
      auto sum = std::bit_cast<float>(value(self, 6 + c));
      for (uint32_t k = 0; k < 16; ++k) {
        const uint32_t a = value(*active[lane / 4 * 4 + k % 8 / 2], k / 8 * 2 + c / 2);
        const uint32_t b = value(*active[column * 4 + k % 8 / 2], 4 + k / 8);
        sum += unpack(format, a, k % 2) * unpack(format, b, k % 2);
      }
      self.registers[instruction(self).result + c] = bits_of(sum);
    }
  }
}

}  // namespace uir::kernel
