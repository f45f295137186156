// Loads, stores, loops, and the versions that order them.

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "elaborate/type_rules.hpp"

namespace uir::type_rules {
namespace {

std::vector<LoopEntry> find_entries(const Graph& graph, NodeId end) {
  const NodeId range = graph.closed_range(end);
  std::vector<LoopEntry> entries;
  std::unordered_map<NodeId, NodeId> entry_of;
  std::unordered_set<NodeId> seen;
  for (std::vector pending{end}; !pending.empty();) {
    const NodeId effect = pending.back();
    pending.pop_back();
    if (graph.op(effect) == Op::End) {
      std::ranges::copy_if(graph.effects(effect), std::back_inserter(pending),
                           [&](NodeId inner) { return seen.insert(inner).second; });
      continue;
    }
    std::vector<NodeId> stepped;
    NodeId version = graph.version(graph.operand(effect));
    while (graph.op(version) == Op::After && graph.has_open(version, range)) {
      const auto known = entry_of.find(version);
      stepped.push_back(version);
      version = known == entry_of.end() ? graph.operand(version) : known->second;
    }
    for (const NodeId inside : stepped) entry_of[inside] = version;
    entries.push_back({graph.storage(version), version, effect});
  }
  std::ranges::sort(entries, {}, [](const LoopEntry& entry) {
    return std::tuple(entry.storage, entry.version, entry.store);
  });
  return entries;
}

void require_loop_enters(Arguments& args, NodeId version, NodeId end) {
  const Module& module = args.module;
  auto [cached, fresh] = args.scope.loop_entries.try_emplace(end);
  if (fresh) cached->second = find_entries(args.graph, end);
  const NodeId storage = args.graph.storage(version);
  const std::span entries(
      std::ranges::lower_bound(cached->second, storage, {}, &LoopEntry::storage),
      std::ranges::upper_bound(cached->second, storage, {}, &LoopEntry::storage));
  if (entries.empty()) {
    const LoopEntry& other = cached->second.front();
    throw diagnose(Rule::AfterMismatch, args.at(1), "no store in the loop {} writes {}",
                   args.text(1), module.describe(storage))
        .note("this one writes " + module.describe(other.storage), module.locate(other.store));
  }
  const LoopEntry& stray = entries.front().version != version ? entries.front() : entries.back();
  if (stray.version == version) return;
  throw diagnose(Rule::AfterMismatch, args.at(0), "the loop {} starts from {}, not from {}",
                 args.text(1), module.describe(stray.version), args.text(0))
      .note("this store enters the loop at " + module.describe(stray.version),
            module.locate(stray.store))
      .advise("an `after` of a loop takes the version that the loop's first store writes into");
}

void require_bound(const Arguments& args, Axis axis, NodeId bound) {
  int32_t most = 0;
  switch (axis) {
    case Axis::Upcast:
    case Axis::Warp: most = 32; break;
    case Axis::Local: most = 1024; break;
    case Axis::Device: most = 16; break;
    default: return;
  }
  const auto trips = args.graph.integer(bound);
  if (trips && *trips >= 1 && *trips <= most) return;
  throw diagnose(Rule::AxisBound, args.at(0), "with axis={} the bound is a constant from 1 to {}",
                 name_of(axis), most);
}

}  // namespace

NodeId load(Arguments& args) {
  args.expect(1);
  return args.graph.make(Op::Load, {args.memory(0)});
}

NodeId store(Arguments& args) {
  args.expect(2);
  const NodeId memory = args.memory(0);
  const NodeId x = args.value(1);
  if (!args.graph.same_type(memory, x)) require_same_type(args, 0, 1);
  return args.graph.make(Op::Store, {memory, x});
}

NodeId after(Arguments& args) {
  args.expect(2);
  const NodeId version = args.memory(0);
  const NodeId effect = args.effect(1);
  Graph& graph = args.graph;
  const Module& module = args.module;
  if (graph.op(version) == Op::View) {
    throw diagnose(Rule::OperandKind, args.at(0), "`after` takes a whole version, not a view")
        .advise("use " + module.describe(graph.version(version)));
  }
  if (graph.op(effect) == Op::End) {
    require_loop_enters(args, version, effect);
  } else if (const NodeId written = graph.version(graph.operand(effect)); written != version) {
    throw diagnose(Rule::AfterMismatch, args.at(0), "{} writes into {}, not into {}", args.text(1),
                   module.describe(written), args.text(0))
        .note("the store", module.locate(effect))
        .advise("an `after` takes the very version that its store writes into");
  }
  return graph.make(Op::After, {version, effect});
}

NodeId range(Arguments& args) {
  args.expect(1);
  args.i32_scalar(0, "a range's bound");
  const NodeId bound = args.closed_value(0, "a range's bound");
  const auto axis = args.has("axis") ? axis_named(args.word("axis")) : Axis::Loop;
  if (!axis || (axis == Axis::Device && !args.official())) {
    throw diagnose(Rule::BadAttribute, args.at("axis"),
                   "an axis is loop, upcast, thread, global, local, warp or, in the official "
                   "dialect, device");
  }
  require_bound(args, *axis, bound);
  return args.graph.range(bound, *axis);
}

NodeId end(Arguments& args) {
  args.expect_at_least(2);
  Graph& graph = args.graph;
  const Module& module = args.module;
  const size_t last = args.count() - 1;
  std::vector<NodeId> operands(args.count());
  for (size_t at = 0; at < last; ++at) operands[at] = args.effect(at);
  const NodeId closed = operands[last] = args.node(last);
  if (graph.op(closed) != Op::Range) {
    throw diagnose(Rule::OperandKind, args.at(last), "the last operand of `end` is a range, but {}",
                   args.typed(last));
  }
  const Nodes effects = Nodes(operands).first(last);
  if (std::ranges::any_of(effects, [&](NodeId effect) { return graph.has_open(effect, closed); })) {
    return graph.make(Op::End, operands);
  }

  // Built only to learn the ranges that the effects use.
  const Nodes used = graph.open_ranges(graph.make(Op::End, operands));
  Diagnostic error =
      diagnose(Rule::EndUnusedRange, args.at(last),
               "end closes a range its effects don't use: it closes {}, but they use {}",
               args.text(last), used.empty() ? "no range" : module.describe(used))
          .note("the range that it closes", module.locate(closed));
  for (const NodeId open : used)
    error.notes.push_back({"a range that they use", module.locate(open)});
  error.help = used.empty()
                   ? fmt::format("make a store's offset or value depend on {}, or drop the loop",
                                 args.text(last))
                   : fmt::format("close {} here, or make a store's offset or value depend on {}",
                                 module.describe(used.back()), args.text(last));
  throw error;
}

}  // namespace uir::type_rules
