#include "schedule/digits.hpp"

#include <algorithm>

namespace uir {
namespace {

struct Digit {
  int64_t coefficient = 1;
  int64_t top = 0;
  NodeId term = kNoNode;
  // A digit made from a range: the range itself (as Op::Range), its Div or its Mod.
  NodeId range = kNoNode;
  Op part = Op::Range;
  int32_t radix = 1;
};

std::optional<Digit> as_digit(const Graph& graph, NodeId term) {
  Digit digit{.term = term, .range = term};
  for (const size_t side : {1, 0}) {
    if (graph.op(term) != Op::Mul || !graph.integer(graph.operand(term, side))) continue;
    digit.coefficient = *graph.integer(graph.operand(term, side));
    digit.range = graph.operand(term, 1 - side);
    break;
  }
  const Op op = graph.op(digit.range);
  if (op == Op::Div || op == Op::FloorDiv) digit.part = Op::Div;
  if (op == Op::Mod || op == Op::FloorMod) digit.part = Op::Mod;
  if (digit.part != Op::Range) {
    digit.radix = graph.integer(graph.operand(digit.range, 1)).value_or(0);
    digit.range = graph.operand(digit.range);
  }
  if (graph.op(digit.range) != Op::Range || digit.radix <= 0) return std::nullopt;
  const int32_t last = graph.interval(digit.range).hi;
  digit.top = digit.part == Op::Mod ? std::min(digit.radix - 1, last) : last / digit.radix;
  return digit;
}

bool determine(const std::vector<Digit>& digits, NodeId range, int32_t last) {
  const auto has_quotient = [&](int32_t radix) {
    return std::ranges::any_of(digits, [&](const Digit& digit) {
      return digit.range == range && digit.part != Op::Mod && digit.radix == radix;
    });
  };
  return has_quotient(1) || std::ranges::any_of(digits, [&](const Digit& digit) {
           return digit.range == range && digit.part == Op::Mod &&
                  (digit.radix > last || has_quotient(digit.radix));
         });
}

std::optional<std::string> overlap(const Module& module, std::vector<Digit> digits) {
  std::ranges::stable_sort(digits, std::greater(), &Digit::coefficient);
  int64_t below = 0;
  std::ranges::reverse(digits);
  for (const Digit& digit : digits) {
    if (digit.top != 0 && digit.coefficient <= below) {
      return fmt::format("{} steps by {}, but the smaller terms can add up to {}",
                         digit.term == kNoNode ? "the access" : module.describe(digit.term),
                         digit.coefficient, below);
    }
    below += digit.coefficient * digit.top;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> digit_rule_fault(const Module& module, const Schedule& schedule,
                                            const Access& access, LoopId loop) {
  const Graph& graph = module.graph;
  const NodeId range = schedule.loops[loop].range;
  const auto varies = [&](NodeId open) { return schedule.encloses(loop, schedule.place[open]); };

  std::vector<Digit> digits;
  for (const NodeId term : offset_terms(graph, access.memory)) {
    if (std::ranges::none_of(graph.open_ranges(term), varies)) continue;
    if (const auto digit = as_digit(graph, term)) {
      if (digit->coefficient <= 0) return module.describe(term) + " has no positive coefficient";
      digits.push_back(*digit);
    } else if (graph.has_open(term, range)) {
      return fmt::format("{0} is not {1}, `div {1} k` or `mod {1} k`, times a constant",
                         module.describe(term), module.describe(range));
    } else {
      digits.push_back({1, int64_t{graph.interval(term).hi} - graph.interval(term).lo, term});
    }
  }
  if (access.tile_stride != 0) {
    digits.insert(digits.end(), {{access.tile_stride, kTile - 1}, {1, kTile - 1}});
  } else if (access.extent(graph) > 1) {
    digits.push_back({1, access.extent(graph) - 1});
  }

  const int32_t last = graph.interval(range).hi;
  if (last != 0 && !determine(digits, range, last)) {
    return "the offset does not determine " + module.describe(range);
  }
  return overlap(module, std::move(digits));
}

bool same_layout(const Graph& graph, const Access& a, const Access& b) {
  if (a.tile_stride != b.tile_stride || a.extent(graph) != b.extent(graph)) return false;
  return std::ranges::is_permutation(offset_terms(graph, a.memory), offset_terms(graph, b.memory));
}

}  // namespace uir
