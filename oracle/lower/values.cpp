// Whole values: where they lie, and the loops that write them. elements.cpp has single elements.

#include "lower/values.hpp"

#include "lower/scalar_ops.hpp"

namespace uir::lowering {
namespace {

/// A longer sum of nested views' offsets is computed, so that a chain of them takes linear time.
constexpr size_t kMostOffsetTerms = 4;

}  // namespace

Values::Values(const Program& program, const Plan& plan, Storage& storage, Builder& builder,
               std::vector<kernel::Function>& functions)
    : program_(program),
      graph_(program.graph),
      plan_(plan),
      storage_(storage),
      builder_(builder),
      functions_(functions),
      indexer_(builder),
      scalars_(graph_.size()) {}

void Values::define(NodeId node, bool unrolled) {
  const Op op = graph_.op(node);
  if (op == Op::View) return define_view(node);
  switch (plan_.form(node)) {
    case Form::Scalar: {
      Point point{Coordinates(graph_.rank(node))};
      scalars_[node] = compute_element(node, point);
      // Each copy of an unrolled offset reads better in place than under a name.
      const bool offset = unrolled && graph_.dtype(node) == DType::I32 && op != Op::Load;
      if (!offset) builder_.label(scalars_[node], program_.name_of(node));
      break;
    }
    case Form::Fused:
      if (op == Op::Load) arrays_[node] = array(graph_.operand(node));
      break;
    case Form::Stored: compute(node, arrays_[node] = {&storage_.scratch(node)}); break;
    case Form::Table: arrays_[node] = {&storage_.table(node)}; break;
  }
}

void Values::define_view(NodeId view) {
  const NodeId parent = graph_.operand(view);
  Array viewed = array(parent);
  const int64_t room = graph_.elements(parent) - graph_.elements(view) + 1;
  viewed.offset.add(indexer_.within(scalar(graph_.operand(view, 1)), room));
  if (viewed.offset.terms.size() > kMostOffsetTerms) {
    viewed.offset = indexer_.within(indexer_.value(viewed.offset), viewed.offset.bounds().hi + 1);
  }
  arrays_[view] = std::move(viewed);
}

Array Values::array(NodeId node) const {
  if (is_version(graph_.op(node))) return {&storage_.of(graph_.storage(node))};
  return arrays_.at(node);
}

bool Values::lies_in_memory(NodeId value) const {
  const Form form = plan_.form(value);
  return form == Form::Fused ? graph_.op(value) == Op::Load : form != Form::Scalar;
}

NodeId Values::unshaped(NodeId value) const {
  while (graph_.op(value) == Op::Reshape && plan_.form(value) == Form::Fused)
    value = graph_.operand(value);
  return value;
}

void Values::write(NodeId value, const Array& to) {
  if (plan_.form(value) == Form::Scalar) {
    return builder_.store(*to.binding, first_index(to), scalar(value));
  }
  if (!lies_in_memory(value)) return compute(value, to);
  repeat(graph_.elements(value), [&](Index k) {
    const int64_t elements = graph_.elements(value);
    const Dims shape(&elements, 1);
    const Coordinates at{std::move(k)};
    const Id element = read(array(value), shape, at);
    builder_.store(*to.binding, position(to, shape, at), element);
  });
}

void Values::compute(NodeId value, const Array& to) {
  const Op op = graph_.op(value);
  if (op == Op::Reshape || op == Op::Stage) return write(graph_.operand(value), to);
  if (plan_.by_rows(value)) return reduce_by_rows(value, to);
  if (op == Op::Stack) {
    Array rest = to;
    for (const NodeId part : graph_.operands(value)) {
      write(part, rest);
      rest.offset.constant += graph_.elements(part);
    }
    return;
  }
  const Dims shape = graph_.shape(value);
  nest(shape, plan_.is_flat(value), [&](const Coordinates& at) {
    Point point{at};
    const Id element = compute_element(value, point);
    const std::string_view name = program_.name_of(value);
    if (is_elementwise(op) && name != to.binding->name) builder_.label(element, name);
    builder_.store(*to.binding, position(to, shape, at), element);
  });
}

/// Each result still folds its elements in order; only the results take turns.
void Values::reduce_by_rows(NodeId reduce, const Array& to) {
  const NodeId operand = graph_.operand(reduce);
  const Dims shape = graph_.shape(reduce);
  const Id identity = fold_identity(builder_, graph_.fold(reduce), graph_.dtype(reduce));
  nest(shape.first(shape.size() - 1), false, [&](const Coordinates& row) {
    const auto along_row = [&](const Visit& visit) {
      repeat(shape.back(), [&](Index column) {
        Coordinates at = row;
        at.push_back(std::move(column));
        visit(at);
      });
    };
    along_row([&](const Coordinates& at) {
      builder_.store(*to.binding, position(to, shape, at), identity);
    });
    nest(graph_.shape(operand).first(graph_.popped(reduce)), false, [&](const Coordinates& popped) {
      along_row([&](const Coordinates& at) {
        Coordinates source = popped;
        source.insert(source.end(), at.begin(), at.end());
        const Id next = element(operand, std::move(source));
        const Id cell = position(to, shape, at);
        builder_.store(*to.binding, cell, fold(reduce, builder_.reload(*to.binding, cell), next));
      });
    });
  });
}

void Values::nest(Dims shape, bool flat, const Visit& visit) {
  if (flat && element_count(shape) <= INT32_MAX) {
    return repeat(element_count(shape),
                  [&](Index k) { visit(indexer_.unflatten(std::move(k), shape)); });
  }
  Coordinates at(shape.size());
  const std::function<void(size_t)> from = [&](size_t axis) {
    while (axis < shape.size() && shape[axis] == 1) ++axis;
    if (axis == shape.size()) return visit(at);
    repeat(shape[axis], [&](Index k) {
      at[axis] = std::move(k);
      from(axis + 1);
    });
  };
  from(0);
}

void Values::repeat(int64_t count, const std::function<void(Index)>& visit) {
  if (count == 1 || !plan_.allows_loops()) {
    for (int64_t k = 0; k < count; ++k) visit({k});
    return;
  }
  constexpr std::string_view kCounters = "ijklmn";
  const std::string name =
      builder_.fresh_name(kCounters.substr(open_loops_++ % kCounters.size(), 1));
  visit(indexer_.within(builder_.open_loop(name, kernel::Axis::Loop, builder_.integer(count)),
                        count));
  builder_.close_loop();
  --open_loops_;
}

}  // namespace uir::lowering
