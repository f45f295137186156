#include "eval/builder.hpp"

#include <algorithm>
#include <cstdlib>

namespace uir::eval {

std::optional<Bits> Builder::known(Id value) const {
  if (routine_[value].kind != Kind::Constant) return std::nullopt;
  return routine_[value].number;
}

Id Builder::apply(Op op, DType from, DType to, std::span<const Id> operands) {
  const bool keeps_bits = op == Op::Detach || (op == Op::Bitcast && from == DType::I32) ||
                          (op == Op::Cast && (from == to || to == DType::I32));
  if (keeps_bits) return operands[0];

  std::array<Bits, 3> bits{};
  size_t count = 0;
  for (const Id operand : operands) {
    if (const auto value = known(operand)) bits[count++] = *value;
  }
  if (count == operands.size()) {
    // An op that fails has a Check before it, so its result is never used.
    return constant(compute(op, from, to, std::span(bits).first(count)).value_or(0));
  }
  Instruction instruction{.kind = Kind::Apply, .op = op, .from = from, .to = to};
  std::ranges::copy(operands, instruction.operands.begin());
  return routine_.append(loop_, std::move(instruction));
}

Id Builder::value_of(const Affine& sum) {
  Id total = constant(sum.constant);
  for (const Affine::Term& term : sum.terms) {
    const Id part =
        term.scale == 1 ? term.value : apply(Op::Mul, DType::I32, term.value, constant(term.scale));
    total = known(total) == 0U ? part : apply(Op::Add, DType::I32, total, part);
  }
  return total;
}

ArrayId Builder::add_array(Array array) {
  routine_.arrays.push_back(array);
  return routine_.arrays.size() - 1;
}

Id Builder::load(ArrayId array, Affine address) {
  const Array& source = routine_.arrays[array];
  if (at_root() && !source.written && address.is_constant()) {
    return constant(source.data[address.constant]);
  }
  return routine_.append(loop_, Instruction::load(array, std::move(address)));
}

void Builder::store(ArrayId array, Affine address, Id value) {
  routine_.arrays[array].written = true;
  routine_.append(loop_, Instruction::store(array, std::move(address), value));
}

void Builder::check(NodeId node, Op op, DType dtype, Id a, Id b, Affine position) {
  const auto first = known(a);
  const auto second = known(b);
  if (first && second && !violates(op, dtype, *first, *second)) return;
  routine_.append(loop_, {.kind = Kind::Check,
                          .op = op,
                          .from = dtype,
                          .operands = {a, b, kNone},
                          .node = node,
                          .address = std::move(position)});
}

void Builder::observe(NodeId node, ArrayId array, Affine address, int64_t count) {
  routine_.append(loop_, {.kind = Kind::Observe,
                          .number = count,
                          .node = node,
                          .array = array,
                          .address = std::move(address)});
}

Id Builder::open_loop(Id bound, NodeId range) {
  const auto count = known(bound);
  return loop_ = routine_.append(loop_, {.kind = Kind::Loop,
                                         .operands = {count ? kNone : bound, kNone, kNone},
                                         .number = count.value_or(0),
                                         .node = range});
}

Affine Builder::open_sweep(std::span<const int64_t> extents) {
  Affine position;
  for (const int64_t extent : extents) {
    loop_ = routine_.append(loop_, {.kind = Kind::Loop, .number = extent});
    sweeping_.push_back(loop_);
    position = position * extent + Affine::of(loop_, {0, extent - 1});
  }
  return position;
}

void Builder::sweep(int64_t outer, int64_t inner, const Body& body) {
  std::vector<int64_t> extents;
  if (outer > 1) extents.push_back(outer);
  size_t outer_loops = extents.size();
  if (inner > 1) extents.push_back(inner);

  const Id around = loop_;
  const Id first = routine_.size();
  while (true) {
    const Affine outer_position = open_sweep(std::span(extents).first(outer_loops));
    body(outer_position, open_sweep(std::span(extents).subspan(outer_loops)));
    loop_ = around;
    const std::vector<Id> loops = std::exchange(sweeping_, {});
    const std::optional<Split> split = std::exchange(split_, std::nullopt);
    if (!split) return;

    routine_.truncate(around, first);
    const size_t at = std::ranges::find(loops, split->loop) - loops.begin();
    extents[at] /= split->extent;
    extents.insert(extents.begin() + at + 1, split->extent);
    if (at < outer_loops) ++outer_loops;
  }
}

std::optional<std::vector<Affine>> Builder::coordinates(Dims shape, Affine position) {
  std::vector<Affine> result;
  result.reserve(shape.size());
  int64_t stride = element_count(shape);
  for (const int64_t extent : shape) {
    stride /= extent;
    if (extent == 1) {
      result.emplace_back();
      continue;
    }
    auto parts = position.divide(stride);
    if (!parts) {
      request_split(position, stride);
      return std::nullopt;
    }
    result.push_back(std::move(parts->first));
    position = std::move(parts->second);
  }
  return result;
}

void Builder::request_split(const Affine& position, int64_t stride) {
  for (const Id loop : sweeping_) {
    const int64_t scale = std::abs(position.scale_of(loop));
    if (split_ || scale == 0 || scale >= stride || stride % scale != 0) continue;
    const int64_t extent = routine_[loop].number;
    const int64_t period = stride / scale;
    if (extent > period && extent % period == 0) split_ = Split{loop, period};
  }
}

Affine position_of(Dims shape, std::span<const Affine> coordinates) {
  Affine position;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    position = position * shape[axis];
    if (axis < coordinates.size()) position = position + coordinates[axis];
  }
  return position;
}

}  // namespace uir::eval
