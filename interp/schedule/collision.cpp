#include "schedule/collision.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "ir/arithmetic.hpp"

namespace uir {
namespace {

/// Node evaluations and elements touched, for each access.
constexpr int64_t kSearchBudget = 200'000;
constexpr size_t kSearchedAccesses = 16;

/// Steps through the values of an access's offset as the ranges of a loop and of those inside it
/// count. Outer ranges stay at 0, and what is loaded is taken to be 0.
class OffsetWalk {
 public:
  OffsetWalk(const Graph& graph, const Schedule& schedule, const Access& access, LoopId loop)
      : graph_(graph), terms_(offset_terms(graph, access.memory)) {
    for (std::vector pending = terms_; !pending.empty();) {
      const NodeId node = pending.back();
      pending.pop_back();
      const Bits start = graph.op(node) == Op::Const ? graph.bits(node) : 0;
      if (!values_.try_emplace(node, start).second || !is_elementwise(graph.op(node))) continue;
      pending.insert(pending.end(), graph.operands(node).begin(), graph.operands(node).end());
    }
    for (const auto& [node, value] : values_) {
      const bool inner = graph.op(node) == Op::Range && node != schedule.loops[loop].range &&
                         schedule.encloses(loop, schedule.place[node]);
      if (inner) counters_.push_back(node);
    }
    counters_.push_back(schedule.loops[loop].range);
    values_[counters_.back()] = 0;
  }

  int64_t cost() const { return std::ssize(values_); }
  Bits iteration() const { return values_.at(counters_.back()); }

  int64_t offset() {
    for (auto& [node, value] : values_) {
      if (!is_elementwise(graph_.op(node))) continue;
      const Nodes operands = graph_.operands(node);
      std::vector<Bits> inputs;
      for (const NodeId operand : operands) inputs.push_back(values_[operand]);
      value = compute(graph_.op(node), graph_.dtype(operands.back()), graph_.dtype(node), inputs)
                  .value_or(0);
    }
    Bits sum = 0;
    for (const NodeId term : terms_) sum += values_[term];
    return as_i32(sum);
  }

  bool advance() {
    return std::ranges::any_of(counters_, [&](NodeId range) {
      Bits& count = values_[range];
      count = as_i32(count) < graph_.interval(range).hi ? count + 1 : 0;
      return count != 0;
    });
  }

  std::string counters(const Module& module) const {
    std::vector<std::string> parts;
    std::for_each(counters_.rbegin(), counters_.rend(), [&](NodeId range) {
      parts.push_back(fmt::format("{} = {}", module.describe(range), values_.at(range)));
    });
    return fmt::format("{}", fmt::join(parts, ", "));
  }

 private:
  const Graph& graph_;
  std::vector<NodeId> terms_;
  std::map<NodeId, Bits> values_;
  std::vector<NodeId> counters_;  ///< Fastest first.
};

struct Touch {
  const Access* access;
  Bits iteration;
  size_t counters;  ///< An index into the list of their descriptions.
};

}  // namespace

std::vector<Note> explain_collision(const Module& module, const Schedule& schedule,
                                    std::span<const Access> accesses, LoopId loop) {
  const Graph& graph = module.graph;
  std::vector<Access> searched(accesses.begin(), accesses.end());
  std::ranges::stable_sort(searched, std::greater(), &Access::writes);
  searched.resize(std::min(searched.size(), kSearchedAccesses));

  std::unordered_map<int64_t, Touch> written;
  std::vector<std::string> counters;
  const auto note = [&](const Touch& touch, int64_t element) {
    return Note{fmt::format("when {}, this {} {}[{}]", counters[touch.counters],
                            touch.access->writes ? "writes" : "reads",
                            module.describe(graph.storage(touch.access->memory)), element),
                module.locate(touch.access->node)};
  };
  for (const Access& access : searched) {
    const bool tile = access.tile_stride != 0;
    const int64_t count = tile ? kTile * kTile : std::min(access.extent(graph), kSearchBudget / 4);
    OffsetWalk walk(graph, schedule, access, loop);
    for (int64_t spent = 0; spent < kSearchBudget; spent += walk.cost() + count) {
      const int64_t offset = walk.offset();
      const Touch touch{&access, walk.iteration(), counters.size()};
      counters.push_back(walk.counters(module));
      for (int64_t at = 0; at < count; ++at) {
        const int64_t element = offset + (tile ? at / kTile * access.tile_stride + at % kTile : at);
        const auto earlier = written.find(element);
        if (earlier != written.end() && earlier->second.iteration != touch.iteration) {
          return {note(earlier->second, element), note(touch, element)};
        }
        if (access.writes) written.try_emplace(element, touch);
      }
      if (!walk.advance()) break;
    }
  }
  return {
      {"a short search found no two iterations that collide, but the rule goes by the form of "
       "the offsets"}};
}

}  // namespace uir
