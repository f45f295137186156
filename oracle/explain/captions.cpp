#include "explain/captions.hpp"

#include "schedule/passes.hpp"
#include "syntax/spelling.hpp"

namespace uir {

Captions::Captions(const Program& program)
    : program_(program),
      graph_(program.graph),
      schedule_(program.schedule),
      labels_(graph_.size()),
      writers_(version_writers(graph_, schedule_)) {
  std::vector<uint32_t> steps(program.bindings.size());
  std::vector<bool> taken(program.bindings.size());
  for (NodeId node = 0; node < graph_.size(); ++node) {
    if (schedule_.place[node] == kNowhere) continue;
    const auto [binding, named] = graph_.origin(node);
    const std::string_view name = program.name_of(program.bindings[binding]);
    if (graph_.op(node) == Op::Const) {
      labels_[node] = literal_text(graph_.dtype(node), graph_.bits(node));
    } else if (named && !taken[binding]) {
      labels_[node] = fmt::format("%{}", name);
      taken[binding] = true;
    } else {
      labels_[node] = fmt::format("%{}.{}", name, ++steps[binding]);
    }
    for (const NodeId operand : graph_.operands(node)) {
      if (graph_.op(operand) == Op::Load) load_users_[operand].push_back(node);
    }
  }
}

std::string Captions::text(NodeId node) const {
  return right_side(
      spell(graph_, node, [&](NodeId operand) { return Term::word(label(operand)); }));
}

std::optional<Interval> Captions::interval(NodeId node) const {
  const Interval known = graph_.interval(node);
  if (known == Interval::whole(graph_.dtype(node))) return std::nullopt;
  return known;
}

std::string Captions::reason(NodeId load) const {
  const LoopId place = schedule_.place[load];
  const NodeId memory = graph_.operand(load);
  const NodeId store = writers_[graph_.version(memory)];
  if (schedule_.sunk.contains(load)) {
    return fmt::format("moved into the loop {}, which holds all its users, to see what {} stores",
                       counter(place), label(store));
  }
  std::string home = "outside every loop, as it depends on no range";
  if (place != kTopLevel) {
    const bool open = graph_.has_open(load, schedule_.loops[place].range);
    home = fmt::format("in the loop {}, as {} {}", counter(place), label(memory),
                       open ? "depends on that range and on none deeper" : "lies there");
  }
  const bool stored_deeper = store != kNoNode && schedule_.place[store] != place &&
                             schedule_.encloses(place, schedule_.place[store]);
  return home + (stored_deeper ? "; " + why_not_sunk(load, store) : "");
}

std::string Captions::why_not_sunk(NodeId load, NodeId store) const {
  const LoopId inner = schedule_.child_toward(schedule_.place[load], schedule_.place[store]);
  const std::string unseen =
      fmt::format("it does not see what {} stores in the loop {}", label(store), counter(inner));
  if (const auto users = load_users_.find(load); users != load_users_.end()) {
    for (const NodeId user : users->second) {
      if (schedule_.encloses(inner, use_place(graph_, schedule_, user))) continue;
      return fmt::format("{}, because {} uses it outside that loop and pins it", unseen,
                         label(user));
    }
  }
  return unseen + ", because nothing there uses it";
}

}  // namespace uir
