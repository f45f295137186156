// What each scheduled node does at its place.

#include <algorithm>

#include "eval/translator.hpp"

namespace uir::eval {

void Translator::statement(NodeId node) {
  switch (graph_.op(node)) {
    case Op::Const:
    case Op::Buffer:
    case Op::Alloc:
    case Op::After: return;
    case Op::End: return loop(node);
    case Op::View: return view(node);
    case Op::Store: return store(node);
    case Op::Mma: return mma(node);
    case Op::Param: return param(node);
    default: break;
  }
  checks(node);
  if (graph_.dtype(node) == DType::Void || context_.fusion.fused[node]) return;
  return graph_.is_scalar(node) ? define_scalar(node) : materialize(node);
}

void Translator::loop(NodeId end) {
  const Schedule& schedule = context_.schedule;
  const NodeId range = graph_.closed_range(end);
  const Id bound = scalar(graph_.operand(range));
  const std::optional<Bits> count = builder_.known(bound);
  if (count && as_i32(*count) <= 0) return;

  const Id counter = scalars_[range] = builder_.open_loop(bound, range);
  if (count) affines_[range] = Affine::of(counter, {0, *count - 1});
  if (const auto own = context_.private_allocs.find(range); own != context_.private_allocs.end()) {
    for (const NodeId alloc : own->second) {
      fill_constant(arrays_[alloc] = builder_.private_array(graph_.elements(alloc)), 0);
    }
  }
  if (range == context_.watched) observe(range);
  for (const NodeId node : schedule.loops[schedule.place[range]].body) {
    if (!context_.runs(node)) continue;
    statement(node);
    if (node == context_.watched) observe(node);
  }
  builder_.close_loop();
}

void Translator::view(NodeId node) {
  Affine start = affine(graph_.operand(node, 0)) + affine(graph_.operand(node, 1));
  if (start.terms.size() > kMostTerms) start = Affine::of(builder_.value_of(start), start.bounds());
  if (is_top_level(node)) {
    memory_.scalar(node) = start.constant;
  } else {
    affines_[node] = std::move(start);
  }
}

void Translator::store(NodeId node) {
  const NodeId place = graph_.operand(node, 0);
  const NodeId value = graph_.operand(node, 1);
  const NodeId storage = graph_.storage(place);
  const Affine start = affine(place);
  const int64_t count = graph_.elements(place);
  const bool is_whole = is_top_level(node) && count == graph_.elements(storage);
  if (const Block* block = is_whole ? block_of(value) : nullptr) {
    memory_.share(storage, *block);
  } else {
    const ArrayId target = writable(storage);
    sweep(count, [&](const Affine& at) { builder_.store(target, start + at, element(value, at)); });
  }
  if (context_.options.on_write) builder_.observe(node, array(storage), start, count);
}

void Translator::mma(NodeId node) {
  const Nodes tiles = graph_.operands(node);
  const auto address = [&](size_t tile, const Affine& row, const Affine& column) {
    return affine(tiles[tile]) + row * graph_.list(node)[tile] + column;
  };
  const auto next_axis = [&] {
    return Affine::of(builder_.open_loop(builder_.constant(kTile), kNoNode), {0, kTile - 1});
  };
  const ArrayId c = writable(graph_.storage(tiles[0]));
  const Affine i = next_axis();
  const Affine j = next_axis();
  const Affine k = next_axis();
  const Id a = builder_.load(array(graph_.storage(tiles[1])), address(1, i, k));
  const Id b = builder_.load(array(graph_.storage(tiles[2])), address(2, k, j));
  const Id product = builder_.apply(Op::Mul, DType::I32, a, b);
  const Id sum = builder_.apply(Op::Add, DType::I32, builder_.load(c, address(0, i, j)), product);
  builder_.store(c, address(0, i, j), sum);
  builder_.close_loop();
  builder_.close_loop();
  if (context_.options.on_write) builder_.observe(node, c, address(0, i, {}), kTile);
  builder_.close_loop();
}

void Translator::param(NodeId node) {
  const auto given = context_.options.arguments.find(graph_.slot(node));
  if (given == context_.options.arguments.end()) {
    const Id nothing = builder_.constant(0);
    return builder_.check(node, Op::Param, DType::Void, nothing, nothing, {});
  }
  const std::vector<Bits>& elements = given->second;
  const Interval limits = graph_.param_limits(node).value_or(Interval::whole(graph_.dtype(node)));
  if (std::ssize(elements) != graph_.elements(node) ||
      !std::ranges::all_of(elements, [&](Bits bits) { return limits.contains(as_i32(bits)); })) {
    throw Undecided("the argument for param {} does not fit its type and limits", given->first);
  }
  std::ranges::copy(elements,
                    graph_.is_scalar(node) ? &memory_.scalar(node) : memory_.create(node));
}

// Evaluation is strict, so every element is checked here, however few of them are used later.
void Translator::checks(NodeId node) {
  const Op op = graph_.op(node);
  const Nodes operands = graph_.operands(node);
  const auto check_each = [&](NodeId a, NodeId b) {
    sweep(graph_.elements(a), [&](const Affine& at) {
      const Id first = element(a, at);
      builder_.check(node, op, graph_.dtype(a), first, element(b, at), at);
    });
  };
  if (op == Op::Assert) return check_each(operands[0], operands[1]);
  if (const NodeId x = operand_to_check(graph_, node); x != kNoNode) return check_each(x, x);
  if (op != Op::Index) return;
  for (int64_t axis = 0; axis + 1 < std::ssize(operands); ++axis) {
    const NodeId index = operands[axis + 1];
    const int64_t extent = graph_.shape(operands[0])[axis];
    if (affine(index).bounds().within(0, extent - 1)) continue;
    builder_.check(node, op, DType::I32, scalar(index), builder_.constant(extent), {axis});
  }
}

void Translator::define_scalar(NodeId node) {
  elements_.clear();
  Id value = kNone;
  if (graph_.op(node) == Op::Reduce) {
    const ArrayId total = builder_.private_array(1);
    fill(total, node);
    value = builder_.load(total, {});
  } else {
    value = compute(node, {});
  }
  if (!is_top_level(node)) {
    scalars_[node] = value;
    note_affine(node);
  } else if (const auto bits = builder_.known(value)) {
    memory_.scalar(node) = *bits;
  } else {
    builder_.store(builder_.add_array({&memory_.scalar(node), 1}), {}, value);
  }
}

void Translator::materialize(NodeId node) {
  const int64_t size = graph_.elements(node);
  if (!is_top_level(node)) return fill(arrays_[node] = builder_.private_array(size), node);
  if (graph_.op(node) == Op::Load) {
    const NodeId storage = graph_.storage(graph_.operand(node));
    if (size == graph_.elements(storage)) return memory_.share(node, memory_.block(storage));
  }
  fill(builder_.add_array({memory_.create(node), size}), node);
}

void Translator::observe(NodeId node) {
  const int64_t count = graph_.elements(node);
  if (is_memory(graph_.op(node))) {
    return builder_.observe(node, array(graph_.storage(node)), affine(node), count);
  }
  if (!graph_.is_scalar(node)) return builder_.observe(node, array(node), {}, count);
  const ArrayId cell = builder_.private_array(1);
  builder_.store(cell, {}, scalar(node));
  builder_.observe(node, cell, {}, 1);
}

ArrayId Translator::writable(NodeId storage) {
  const ArrayId id = array(storage);
  Array& target = routine().arrays[id];
  if (target.scope == kNone) target.data = memory_.writable(storage);
  return id;
}

const Block* Translator::block_of(NodeId value) {
  while (context_.fusion.fused[value] && graph_.op(value) == Op::Reshape) {
    value = graph_.operand(value);
  }
  return memory_.holds(value) ? &memory_.block(value) : nullptr;
}

}  // namespace uir::eval
