#include <functional>
#include <map>

#include "stencil/arithmetic.hpp"
#include "stencil/views.hpp"

namespace uir::stencil {
namespace {

/// Changes the position of every view in a value, visiting a shared view once. Moving the arguments
/// of a lifted operator is what moves the operator.
class Mover {
 public:
  using Change = std::function<void(View&)>;

  /// `dimension` is the one along which the position changes.
  Mover(Context& context, const Dimension* dimension, Change change)
      : context_(context), dimension_(dimension), change_(std::move(change)) {}

  Value operator()(const Value& value) {
    const Level level = context_.step();
    const Compound* compound = as_compound(value);
    if (compound == nullptr || as<Function>(value) != nullptr) return value;
    const std::pair visit{compound, context_.guard()};
    if (const auto done = moved_.find(visit); done != moved_.end()) return done->second;
    if (const auto* tuple = as<Tuple>(value)) return moved_[visit] = with_moved_items(*tuple);

    View view = *as<View>(value);
    if (view.kind == View::Kind::Either && std::holds_alternative<Number>(view.items[0])) {
      return moved_[visit] = with_moved_branches(std::move(view));
    }
    if (const Index* index = along(view.position, dimension_)) {
      for (const Value& item : view.items) require_steady(item, index->at);
    }
    change_(view);
    return moved_[visit] = with_moved_items(std::move(view));
  }

 private:
  template <class T>
  Value with_moved_items(T compound) {
    for (Value& item : compound.items) item = (*this)(item);
    return context_.share(std::move(compound));
  }

  /// Going to a neighbor reads a table, which a branch may only do where it is chosen.
  Value with_moved_branches(View either) {
    NodeId chosen = std::get<Number>(either.items[0]).node;
    for (Value& branch : std::span(either.items).subspan(1)) {
      branch = context_.assuming(chosen, [&] { return (*this)(branch); });
      chosen = context_.code.negation(chosen);
    }
    return context_.share(std::move(either));
  }

  /// A number stays behind when its operator moves, which is surely not meant if it varies that
  /// way.
  void require_steady(const Value& argument, NodeId index) {
    const Level level = context_.step();
    if (const auto* tuple = as<Tuple>(argument)) {
      for (const Value& item : tuple->items) require_steady(item, index);
    } else if (std::holds_alternative<Number>(argument) ||
               std::holds_alternative<Index>(argument)) {
      if (!context_.code.varies_with(number_of(context_, argument), index)) return;
      throw InvalidProgram(
          context_
              .diagnostic(Fault::Shift, fmt::format("an argument is a number computed at one {0}, "
                                                    "so the operator cannot be moved along {0}",
                                                    dimension_->name))
              .advise("compute the argument in an operator of its own, and pass `op[...](...)`"));
    }
  }

  Context& context_;
  const Dimension* dimension_;
  Change change_;
  std::map<std::pair<const Compound*, NodeId>, Value> moved_;
};

/// Whether the view is of a field with a value for each neighbor, and has yet to pick one.
bool picks_neighbor(const View& view, const Dimension* connectivity) {
  return view.kind == View::Kind::Stored && along(view.position, connectivity) == nullptr &&
         along(std::get<Field*>(view.items[0])->domain, connectivity) != nullptr;
}

Value shifted(Context& context, const Value& value, const Offset& offset) {
  const Dimension* dimension = offset.dimension;
  const Dimension* from = dimension->is_connectivity() ? dimension->from : dimension;
  bool moved = false;
  Value result = Mover(context, from, [&](View& view) {
    Index* index = along(view.position, from);
    if (index == nullptr) return;
    moved = true;
    if (!dimension->is_connectivity()) {
      index->at = context.code.add(index->at, offset.amount);
      return;
    }
    const Index next = neighbor(context, *index, *dimension, offset.amount);
    if (picks_neighbor(view, dimension)) {
      view.position.push_back({dimension, offset.amount, next.present});
      return;
    }
    if (next.dimension != from) {
      std::erase_if(view.position,
                    [&](const Index& old) { return old.dimension == next.dimension; });
    }
    *along(view.position, from) = {next.dimension, next.at, next.present};
  })(value);
  if (!moved) context.fail(Fault::Shift, "this view's position has no {} to shift", from->name);
  return result;
}

Value move_view(Context& context, Value view, std::span<const Value> moves) {
  for (size_t i = 0; i < moves.size(); ++i) {
    const Value& how = moves[i];
    if (const auto* shift = std::get_if<Shift>(&how)) {
      for (const Offset& offset : *shift) view = shifted(context, view, offset);
    } else if (const auto* index = std::get_if<Index>(&how)) {
      view = place(context, view, *index);
    } else if (const auto* position = as<Tuple>(how)) {
      for (const Value& item : position->items) {
        view = place(context, view, context.expect<Index>(item, "a position"));
      }
    } else {
      const auto* dimension = context.expect<const Dimension*>(how, "a shift, such as I + 1");
      if (!dimension->is_connectivity()) continue;
      if (i + 1 < moves.size() && std::holds_alternative<Number>(moves[i + 1])) {
        view = shifted(context, view, {dimension, integer_of(context, moves[++i])});
        continue;
      }
      Tuple neighbors;
      for (int32_t number = 0; number < dimension->max_neighbors; ++number) {
        const Value next = shifted(context, view, {dimension, context.code.integer(number)});
        neighbors.present.push_back(can_deref(context, next));
        neighbors.items.push_back(shift_view(context, next, moves.subspan(i + 1)));
      }
      return context.share(std::move(neighbors));
    }
  }
  View blamed = *as<View>(view);
  blamed.site = context.site;
  return context.share(std::move(blamed));
}

}  // namespace

Value view_at(Context& context, const Value& value, const Position& position) {
  const Level level = context.step();
  if (std::holds_alternative<Field*>(value)) {
    return context.view(View::Kind::Stored, {value}, position);
  }
  const auto* tuple = as<Tuple>(value);
  if (tuple == nullptr) return value;
  Tuple views = *tuple;
  for (Value& item : views.items) item = view_at(context, item, position);
  return context.share(std::move(views));
}

Value shift_view(Context& context, const Value& view, std::span<const Value> moves) {
  const Level level = context.step();
  if (as<View>(view) != nullptr) return move_view(context, view, moves);
  const auto* tuple = as<Tuple>(view);
  if (tuple == nullptr) {
    throw InvalidProgram(
        context.diagnostic(Fault::Shift, fmt::format("{} cannot be shifted", describe(view)))
            .advise("arithmetic gives a number at one point; to read it elsewhere, compute it in "
                    "an operator and lift that: `op[...](u)(I + 1)`"));
  }
  Tuple moved = *tuple;
  for (Value& item : moved.items) item = shift_view(context, item, moves);
  return context.share(std::move(moved));
}

Value place(Context& context, const Value& value, const Index& index) {
  Code& code = context.code;
  const auto* outer = as<View>(value);
  if (outer == nullptr) return value;
  if (outer->kind == View::Kind::Either || outer->kind == View::Kind::Element) {
    const Level level = context.step();
    View parts = *outer;
    for (Value& item : parts.items) item = place(context, item, index);
    return context.share(std::move(parts));
  }
  const Index* anchor = along(outer->position, index.dimension);
  return Mover(context, index.dimension, [&](View& view) {
    if (view.kind == View::Kind::Either || view.kind == View::Kind::Element) return;
    Index placed{index.dimension, index.at, index.present};
    Index* old = along(view.position, index.dimension);
    if (old != nullptr && anchor != nullptr) {
      const Code::Affine here = code.split(old->at);
      const Code::Affine origin = code.split(anchor->at);
      if (here.base != origin.base) {
        context.fail(Fault::Shift, "an argument is at no fixed distance along {} from its operator",
                     index.dimension->name);
      }
      placed.at = code.add(index.at, code.integer(int64_t{here.offset} - origin.offset));
    }
    if (old == nullptr) old = along(view.position, index.from);
    (old == nullptr ? view.position.emplace_back() : *old) = placed;
  })(value);
}

Index neighbor(Context& context, const Index& of, const Dimension& connectivity, NodeId number) {
  Code& code = context.code;
  if (!connectivity.is_connectivity() || connectivity.from != of.dimension) {
    context.fail(Fault::Shift, "{} is no connectivity from {}", connectivity.name,
                 of.dimension->name);
  }
  const Value entry =
      view_at(context, connectivity.table, {of, {&connectivity, number, code.truth(true)}});
  const NodeId at = context.assuming(of.present, [&] { return number_of(context, entry); });
  const NodeId listed =
      connectivity.has_skip_values ? code.less(code.integer(-1), at) : code.truth(true);
  return {connectivity.to, at, code.both(of.present, listed),
          of.from == nullptr ? of.dimension : of.from};
}

NodeId can_deref(Context& context, const Value& value) {
  const Level level = context.step();
  if (const auto* index = std::get_if<Index>(&value)) return index->present;
  const View& view = *context.expect<Shared<View>>(value, "a view");
  if (view.kind == View::Kind::Element) return can_deref(context, view.items[0]);
  if (view.kind == View::Kind::Either) {
    const NodeId condition = truth_of(context, view.items[0]);
    const NodeId then = can_deref(context, view.items[1]);
    return context.code.where(condition, then, can_deref(context, view.items[2]));
  }
  NodeId present = context.code.truth(true);
  for (const Index& index : view.position) present = context.code.both(present, index.present);
  return present;
}

}  // namespace uir::stencil
