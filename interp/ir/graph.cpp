#include "ir/graph.hpp"

#include <algorithm>
#include <array>
#include <iterator>

namespace uir {
namespace {

/// A param's list holds its slot, then its limits if it has any.
constexpr size_t kListWithLimits = 3;

}  // namespace

std::optional<Interval> Graph::param_limits(NodeId param) const {
  const Dims fields = list(param);
  if (fields.size() != kListWithLimits) return std::nullopt;
  return Interval{static_cast<int32_t>(fields[1]), static_cast<int32_t>(fields[2])};
}

std::optional<int32_t> Graph::integer(NodeId id) const {
  if (op(id) != Op::Const || dtype(id) != DType::I32) return std::nullopt;
  return as_i32(bits(id));
}

bool Graph::has_open(NodeId id, NodeId range) const {
  return std::ranges::binary_search(open_ranges(id), range);
}

NodeId Graph::constant(DType dtype, Bits bits) {
  return intern({.op = Op::Const, .dtype = dtype, .attribute = bits}, {});
}

NodeId Graph::param(uint32_t slot, DType dtype, Dims shape, std::optional<Interval> limits) {
  std::vector<int64_t> fields{slot};
  if (limits) fields = {slot, limits->lo, limits->hi};
  return intern({.op = Op::Param,
                 .dtype = dtype,
                 .shape = intern_shape(shape),
                 .attribute = lists_.intern(fields)},
                {});
}

NodeId Graph::buffer(uint32_t slot, DType dtype, int64_t size, std::vector<std::byte> data) {
  const std::array<int64_t, 2> fields{slot, std::ssize(data_)};
  data_.push_back(std::make_shared<const std::vector<std::byte>>(std::move(data)));
  return append({.op = Op::Buffer,
                 .dtype = dtype,
                 .shape = intern_shape({&size, 1}),
                 .attribute = lists_.intern(fields)},
                {});
}

NodeId Graph::alloc(DType dtype, int64_t size) {
  return append({.op = Op::Alloc, .dtype = dtype, .shape = intern_shape({&size, 1})}, {});
}

NodeId Graph::range(NodeId bound, Axis axis) {
  return append({.op = Op::Range, .dtype = DType::I32, .attribute = static_cast<uint32_t>(axis)},
                {&bound, 1});
}

NodeId Graph::make(Op op, Nodes operands) {
  if (operands.empty() || is_effect(op) || op == Op::Assert) return intern({.op = op}, operands);
  const NodeId model = operands[op == Op::Where ? 1 : 0];
  Node node{.op = op, .dtype = dtype(model), .shape = nodes_[model].shape};
  switch (op) {
    case Op::CmpLt: node.dtype = DType::Bool; break;
    case Op::Truncate:
    case Op::Saturate: node.dtype = DType::I32; break;
    case Op::After: node.attribute = storage(model); break;
    case Op::Index: node.shape = intern_shape(shape(model).subspan(operands.size() - 1)); break;
    case Op::Stack: {
      std::vector<int64_t> stacked{std::ssize(operands)};
      std::ranges::copy(shape(model), std::back_inserter(stacked));
      node.shape = intern_shape(stacked);
      break;
    }
    default: break;
  }
  return intern(node, operands);
}

NodeId Graph::convert(Op op, NodeId x, DType dtype) {
  if (op == Op::Cast && this->dtype(x) == DType::F32 && dtype == DType::I32) {
    op = dialect_ == Dialect::Draft ? Op::Truncate : Op::Saturate;
  }
  return intern({.op = op, .dtype = dtype, .shape = nodes_[x].shape}, {&x, 1});
}

NodeId Graph::make(Op op, Nodes operands, Dims list) {
  const NodeId x = operands.front();
  if (op == Op::Mma) return intern({.op = op, .attribute = lists_.intern(list)}, operands);
  if (op != Op::Permute && op != Op::Pad) {
    const uint32_t viewed = op == Op::View ? version(x) : 0;
    return intern({.op = op, .dtype = dtype(x), .shape = intern_shape(list), .attribute = viewed},
                  operands);
  }
  std::vector<int64_t> moved(rank(x));
  for (size_t axis = 0; axis < moved.size(); ++axis) {
    moved[axis] = op == Op::Permute ? shape(x)[list[axis]]
                                    : list[2 * axis] + shape(x)[axis] + list[2 * axis + 1];
  }
  return intern(
      {.op = op, .dtype = dtype(x), .shape = intern_shape(moved), .attribute = lists_.intern(list)},
      operands);
}

NodeId Graph::reduce(NodeId x, Op fold, size_t popped) {
  return intern({.op = Op::Reduce,
                 .dtype = dtype(x),
                 .shape = intern_shape(shape(x).subspan(popped)),
                 .attribute = static_cast<uint32_t>(fold)},
                {&x, 1});
}

NodeId Graph::rebuild(NodeId id, Nodes operands) {
  if (std::ranges::equal(operands, this->operands(id))) return id;
  const Node old = nodes_[id];
  Node node{.op = old.op, .dtype = old.dtype, .shape = old.shape, .attribute = old.attribute};
  if (old.op == Op::View) node.attribute = version(operands.front());
  if (old.op == Op::After) node.attribute = storage(operands.front());
  const NodeId next = size();
  const NodeId made = old.op == Op::Range ? append(node, operands) : intern(node, operands);
  if (made == next) {
    nodes_[made].binding = old.binding;
    nodes_[made].named = old.named;
  }
  return made;
}

void Graph::name(NodeId id) {
  if (nodes_[id].named) return;
  nodes_[id].named = true;
  nodes_[id].binding = binding_;
}

NodeId Graph::intern(Node node, Nodes operands) {
  uint32_t hash =
      IdTable::mix(static_cast<uint32_t>(node.op) << 8 | static_cast<uint32_t>(node.dtype),
                   uint64_t{node.shape} << 32 | node.attribute);
  for (const NodeId operand : operands) hash = IdTable::mix(hash, operand);
  NodeId id = table_.find(hash, [&](NodeId at) {
    const Node& other = nodes_[at];
    return other.op == node.op && other.dtype == node.dtype && other.shape == node.shape &&
           other.attribute == node.attribute && std::ranges::equal(this->operands(at), operands);
  });
  if (id == IdTable::kAbsent) {
    id = append(node, operands);
    table_.insert(hash, id);
  }
  return id;
}

NodeId Graph::append(Node node, Nodes operands) {
  const NodeId id = size();
  limits_.require(&Limits::nodes, std::max<size_t>(id + 1, operands_.size() / 8));
  node.binding = binding_;
  node.first_operand = operands_.size();
  node.operand_count = operands.size();
  node.reaches_memory = is_memory(node.op);
  node.reaches_call = node.op == Op::Call;

  // A body is closed: a call has only its arguments' params.
  for (const NodeId operand : operands.subspan(node.op == Op::Call ? 1 : 0)) {
    const Node& below = nodes_[operand];
    node.open = unite(node.open, below.open);
    node.params = unite(node.params, below.params);
    node.reaches_memory |= below.reaches_memory;
    node.reaches_call |= below.reaches_call;
  }
  if (node.op == Op::Param) node.params = sets_.intern({&id, 1});
  if (node.op == Op::Range) node.open = unite(node.open, sets_.intern({&id, 1}));
  if (node.op == Op::End) {
    std::vector<NodeId> still_open(sets_[node.open].begin(), sets_[node.open].end());
    std::erase(still_open, operands.back());
    node.open = sets_.intern(still_open);
  }
  limits_.require(&Limits::nesting, sets_[node.open].size());
  limits_.require(&Limits::params, sets_[node.params].size());

  // `operands` may be a span of operands_, which must outlive the copying.
  std::vector<NodeId> outgrown;
  if (operands_.capacity() - operands_.size() < operands.size()) {
    outgrown.reserve(2 * operands_.size() + operands.size());
    outgrown = operands_;
    outgrown.swap(operands_);
  }
  std::ranges::copy(operands, std::back_inserter(operands_));
  nodes_.push_back(node);
  nodes_.back().interval = derive_interval(*this, id, dialect_);
  return id;
}

ListId Graph::intern_shape(Dims shape) {
  limits_.require(&Limits::nesting, shape.size());
  limits_.require(&Limits::elements, element_count(shape));
  if (std::ranges::any_of(shape, [](int64_t extent) { return extent > INT32_MAX; })) {
    throw LimitExceeded("past the limit of {} elements along one axis, the most that an i32 counts",
                        INT32_MAX);
  }
  return lists_.intern(shape);
}

ListId Graph::unite(ListId a, ListId b) {
  if (a == b || b == 0) return a;
  if (a == 0) return b;
  std::vector<NodeId> both;
  std::ranges::set_union(sets_[a], sets_[b], std::back_inserter(both));
  return both.size() == sets_[a].size() ? a : sets_.intern(both);
}

std::vector<bool> reachable(const Graph& graph, Nodes roots) {
  std::vector<bool> marked(graph.size());
  for (const NodeId root : roots) marked[root] = true;
  for (NodeId id = graph.size(); id-- > 0;) {
    if (!marked[id]) continue;
    for (const NodeId operand : graph.operands(id)) marked[operand] = true;
  }
  return marked;
}

}  // namespace uir
