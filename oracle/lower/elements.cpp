// Single elements of values. The recursion here is as deep as the plan lets fusion go.

#include "lower/scalar_ops.hpp"
#include "lower/values.hpp"

namespace uir::lowering {

Id Values::element(NodeId value, Coordinates at) {
  Point point{std::move(at)};
  return element(value, point);
}

Id Values::element(NodeId value, Point& point) {
  if (plan_.form(value) == Form::Scalar) return scalar(value);
  if (stacks_scalars(graph_, value) && point.at.front().terms.empty()) {
    // A constant `index` outside its axis is clamped, so this is always an operand.
    return scalar(graph_.operand(value, point.at.front().constant));
  }
  if (lies_in_memory(value)) return read(array(value), graph_.shape(value), point.at);
  if (const auto known = point.known.find(value); known != point.known.end()) return known->second;
  const Id made = compute_element(value, point);
  if (is_elementwise(graph_.op(value))) builder_.label(made, program_.name_of(value));
  return point.known[value] = made;
}

Id Values::compute_element(NodeId value, Point& point) {
  const Op op = graph_.op(value);
  if (is_elementwise(op)) {
    std::array<Id, 3> operands{};
    size_t count = 0;
    for (const NodeId operand : graph_.operands(value)) operands[count++] = element(operand, point);
    return lower_scalar(builder_, functions_, op, graph_.dtype(value), {operands.data(), count});
  }
  switch (op) {
    case Op::Const: return builder_.literal(type_of(graph_.dtype(value)), graph_.bits(value));
    case Op::Param: return zero(value);
    case Op::Load: return read(array(graph_.operand(value)), graph_.shape(value), point.at);
    // Any that has several elements is written whole.
    case Op::Stack:
    case Op::Stage: return scalar(graph_.operand(value));
    case Op::Pad: return padded(value, point.at);
    case Op::Reduce: return reduced(value, point.at);
    default: return element(graph_.operand(value), source_coordinates(value, point.at));
  }
}

Coordinates Values::source_coordinates(NodeId movement, const Coordinates& at) {
  const Nodes operands = graph_.operands(movement);
  const Dims before = graph_.shape(operands.front());
  const Dims after = graph_.shape(movement);
  const Op op = graph_.op(movement);
  if (op == Op::Reshape) return indexer_.unflatten(indexer_.flatten(at, after), before);
  const size_t dropped = op == Op::Index ? operands.size() - 1 : 0;
  Coordinates source(before.size());
  for (size_t axis = 0; axis < before.size(); ++axis) {
    if (op == Op::Permute) {
      source[graph_.list(movement)[axis]] = at[axis];
    } else if (op == Op::Shrink) {
      source[axis] =
          at[axis] + indexer_.within(scalar(operands[axis + 1]), before[axis] - after[axis] + 1);
    } else if (axis < dropped) {
      source[axis] = indexer_.within(scalar(operands[axis + 1]), before[axis]);
    } else if (before[axis] > 1) {
      source[axis] = at[axis - dropped];
    }
  }
  return source;
}

/// Clamps first and masks after, so that nothing is read outside the operand.
Id Values::padded(NodeId pad, const Coordinates& at) {
  const Dims before = graph_.shape(graph_.operand(pad));
  Coordinates source = at;
  std::optional<Id> inside;
  for (size_t axis = 0; axis < before.size(); ++axis) {
    source[axis].constant -= graph_.list(pad)[2 * axis];
    const Bounds bounds = source[axis].bounds();
    if (bounds.hi < 0 || bounds.lo >= before[axis]) return zero(pad);
    if (bounds.lo >= 0 && bounds.hi < before[axis]) continue;
    const Id shifted = indexer_.value(source[axis]);
    Id clamped = shifted;
    const auto limit = [&](BinOp test, BinOp clamp, int64_t edge) {
      const Id holds = builder_.binary(test, shifted, builder_.integer(edge));
      inside = inside ? builder_.binary(BinOp::And, *inside, holds) : holds;
      clamped = builder_.binary(clamp, clamped, builder_.integer(edge));
    };
    if (bounds.lo < 0) limit(BinOp::Ge, BinOp::Max, 0);
    if (bounds.hi >= before[axis]) limit(BinOp::Le, BinOp::Min, before[axis] - 1);
    source[axis] = indexer_.within(clamped, before[axis]);
  }
  const Id value = element(graph_.operand(pad), std::move(source));
  return inside ? builder_.select(*inside, value, zero(pad)) : value;
}

Id Values::reduced(NodeId reduce, const Coordinates& at) {
  const NodeId operand = at.empty() ? unshaped(graph_.operand(reduce)) : graph_.operand(reduce);
  const Dims popped = graph_.shape(operand).first(graph_.rank(operand) - at.size());
  const auto next = [&](Coordinates source) {
    source.insert(source.end(), at.begin(), at.end());
    return element(operand, std::move(source));
  };
  if (element_count(popped) == 1) return next(Coordinates(popped.size()));

  const std::string_view name = plan_.form(reduce) == Form::Stored ? "" : program_.name_of(reduce);
  const std::string carrier = builder_.fresh_name(name.empty() ? "acc" : name);
  const auto assign = [&](kernel::Kind kind, Id value) {
    builder_.effect({.kind = kind, .operands = {value}, .name = carrier});
  };
  const Type type = type_of(graph_.dtype(reduce));
  assign(kernel::Kind::LoopCarrierInit,
         fold_identity(builder_, graph_.fold(reduce), graph_.dtype(reduce)));
  nest(popped, plan_.is_flat(operand) || lies_in_memory(operand), [&](const Coordinates& source) {
    const Id value = next(source);
    assign(kernel::Kind::LoopCarrierEnd, fold(reduce, builder_.read_carrier(carrier, type), value));
  });
  return builder_.read_carrier(carrier, type);
}

Id Values::fold(NodeId reduce, Id so_far, Id next) {
  return lower_scalar(builder_, functions_, graph_.fold(reduce), graph_.dtype(reduce),
                      std::array{so_far, next});
}

Id Values::read(const Array& from, Dims shape, const Coordinates& at) {
  shared_read_ |= from.binding->visibility == kernel::Visibility::ReadWrite &&
                  from.binding->memory_class != kernel::MemoryClass::Scratch;
  return builder_.load(*from.binding, position(from, shape, at));
}

Id Values::position(const Array& array, Dims shape, const Coordinates& at) {
  return indexer_.value(indexer_.flatten(at, shape) + array.offset);
}

Id Values::zero(NodeId value) { return builder_.literal(type_of(graph_.dtype(value)), 0); }

}  // namespace uir::lowering
