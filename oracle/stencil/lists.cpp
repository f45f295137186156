#include "stencil/lists.hpp"

#include "stencil/arithmetic.hpp"
#include "stencil/interpreter.hpp"
#include "stencil/views.hpp"
#include "stencil/witness.hpp"

namespace uir::stencil {
namespace {

template <class Combine>
Value fold(Context& context, const Tuple& list, Value total, Combine combine) {
  for (size_t i = 0; i < list.items.size(); ++i) {
    const Level level = context.step();
    const Value next = context.assuming(
        list.present[i], [&] { return read(context, combine(total, list.items[i])); });
    total = choose(context, list.present[i], next, total);
  }
  return total;
}

/// `max(a, b, ...)` or `max(list, default=x)`. Without a default, some item must always be present.
Value extreme(Context& context, const Arguments& arguments, std::string_view name,
              NodeId (Code::*pick)(NodeId, NodeId)) {
  Code& code = context.code;
  Arguments listed = arguments;
  if (listed.positional.size() > 1) listed.positional = {context.tuple(arguments.positional)};
  const auto given = bind_builtin(context, name, listed, {"values"}, {"default"});
  const Shared<Tuple> list = items_of(context, read(context, given[0]));

  Value best = None{};
  NodeId any = code.truth(false);
  for (size_t i = 0; i < list->items.size(); ++i) {
    Value next = list->items[i];
    if (i > 0) {
      const auto [a, b] = promote(context, best, next, DType::I32);
      next =
          choose(context, list->present[i], Number{code.where(any, (code.*pick)(a, b), b)}, best);
    }
    best = Number{number_of(context, next)};
    any = code.either(any, list->present[i]);
  }
  if (!std::holds_alternative<None>(given[1])) return choose(context, any, best, given[1]);
  if (list->items.empty() ||
      find_witness(code, code.both(context.guard(), code.negation(any)), any)) {
    context.fail(Fault::MissingNeighbor, "this list can be empty, so `{}` needs `default=`", name);
  }
  return best;
}

const Index& start_of(Context& context, const Arguments& arguments) {
  if (arguments.positional.size() < 2 || !arguments.keywords.empty()) {
    context.fail(Fault::Call, "this function takes an index and then connectivities");
  }
  context.in_operator("a look at neighbors");
  return context.expect<Index>(arguments.positional[0], "an index from `position`");
}

}  // namespace

Value one_neighbor(Context& context, const Arguments& arguments) {
  const Index& start = start_of(context, arguments);
  // Both `neighbor(v, V2V, 0)` and `neighbor(v, (V2V, 0))`.
  Arguments way{{arguments.positional.begin() + 1, arguments.positional.end()}};
  if (way.positional.size() == 1)
    way.positional = items_of(context, arguments.positional[1])->items;
  const auto given = bind_builtin(context, "neighbor", way, {"connectivity", "number"});
  return neighbor(context, start, *context.expect<const Dimension*>(given[0], "a connectivity"),
                  integer_of(context, given[1]));
}

Value all_neighbors(Context& context, const Arguments& arguments) {
  std::vector<Value> reached{start_of(context, arguments)};
  for (const Value& hop : std::span(arguments.positional).subspan(1)) {
    const Dimension& connectivity = *context.expect<const Dimension*>(hop, "a connectivity");
    for (const Value& from : std::exchange(reached, {})) {
      int32_t number = 0;
      do {
        reached.emplace_back(
            neighbor(context, std::get<Index>(from), connectivity, context.code.integer(number)));
      } while (++number < connectivity.max_neighbors);
    }
  }
  Tuple list{{std::move(reached)}};
  for (const Value& index : list.items) list.present.push_back(can_deref(context, index));
  return context.share(std::move(list));
}

Value list_range(Context& context, const Arguments& arguments) {
  auto given = bind_builtin(context, "range", arguments, {"start"}, {"stop"});
  if (std::holds_alternative<None>(given[1])) given = {Number{context.code.integer(0)}, given[0]};
  const int32_t stop = constant_of(context, given[1], "the end of a range");
  std::vector<Value> items;
  for (int32_t i = constant_of(context, given[0], "the start of a range"); i < stop; ++i) {
    const Level level = context.step();
    items.emplace_back(Number{context.code.integer(i)});
  }
  return context.tuple(std::move(items));
}

Value list_zip(Context& context, const Arguments& arguments) {
  if (arguments.positional.empty() || !arguments.keywords.empty()) {
    context.fail(Fault::Call, "`zip` takes one list or more");
  }
  std::vector<Shared<Tuple>> lists;
  for (const Value& argument : arguments.positional) {
    const size_t size = lists.emplace_back(items_of(context, argument))->items.size();
    if (size != lists[0]->items.size()) {
      context.fail(Fault::Type, "cannot zip lists of {} and {}", lists[0]->items.size(), size);
    }
  }
  Tuple zipped;
  for (size_t i = 0; i < lists[0]->items.size(); ++i) {
    std::vector<Value> row;
    NodeId& present = zipped.present.emplace_back(lists[0]->present[i]);
    for (const Shared<Tuple>& list : lists) {
      row.push_back(list->items[i]);
      if (list->present[i] != present) present = context.code.both(present, list->present[i]);
    }
    zipped.items.push_back(context.tuple(std::move(row)));
  }
  return context.share(std::move(zipped));
}

Value list_length(Context& context, const Arguments& arguments) {
  Code& code = context.code;
  const Shared<Tuple> list =
      items_of(context, bind_builtin(context, "len", arguments, {"values"})[0]);
  NodeId count = code.integer(0);
  for (const NodeId present : list->present)
    count = code.add(count, code.cast(present, DType::I32));
  return Number{count};
}

Value list_sum(Context& context, const Arguments& arguments) {
  auto given = bind_builtin(context, "sum", arguments, {"values"}, {"start"});
  if (std::holds_alternative<None>(given[1])) given[1] = Number{context.code.integer(0)};
  return fold(
      context, *items_of(context, given[0]), read(context, given[1]),
      [&](const Value& total, const Value& item) { return binary(context, "+", total, item); });
}

Value list_reduce(Context& context, const Arguments& arguments) {
  const auto given = bind_builtin(context, "reduce", arguments, {"function", "values", "init"});
  return fold(context, *items_of(context, given[1]), read(context, given[2]),
              [&](const Value& total, const Value& item) {
                return call(context, given[0], {{total, item}});
              });
}

Value list_minimum(Context& context, const Arguments& arguments) {
  return extreme(context, arguments, "min", &Code::minimum);
}

Value list_maximum(Context& context, const Arguments& arguments) {
  return extreme(context, arguments, "max", &Code::maximum);
}

}  // namespace uir::stencil
