#include <functional>

#include "stencil/arithmetic.hpp"
#include "stencil/interpreter.hpp"
#include "stencil/sweeps.hpp"
#include "stencil/views.hpp"

namespace uir::stencil {
namespace {

/// Calling a scan only lifts it. Its first arguments are the pass, the direction and `init`.
Value lift_scan(Context& context, const Arguments& arguments) {
  if (!arguments.keywords.empty()) context.fail(Fault::Call, "a scan takes no keyword arguments");
  const auto views = arguments.positional.begin() + 3;
  std::vector<Value> items{context.partial(lift_scan, {{arguments.positional.begin(), views}})};
  items.insert(items.end(), views, arguments.positional.end());
  return context.view(View::Kind::Lifted, std::move(items), context.in_operator("a scan").position);
}

Value map_leaves(Context& context, const Value& value,
                 const std::function<Value(const Value&)>& change) {
  const Level level = context.step();
  const auto* tuple = as<Tuple>(value);
  if (tuple == nullptr) return change(value);
  std::vector<Value> items;
  for (const Value& item : tuple->items) items.push_back(map_leaves(context, item, change));
  return context.tuple(std::move(items));
}

std::vector<NodeId> leaves_of(Context& context, const Value& state) {
  std::vector<NodeId> leaves;
  map_leaves(context, state, [&](const Value& leaf) {
    leaves.push_back(number_of(context, leaf));
    return leaf;
  });
  return leaves;
}

/// Writes the loop of one scan. Each number in its state gets a column of scratch memory, from
/// which the next level loads it.
class ColumnLoop {
 public:
  ColumnLoop(Context& context, const Value& scan, const IndexRange& levels)
      : context_(context), code_(context.code), levels_(levels) {
    const auto& settings = as<Function>(as<View>(scan)->items[0])->items;
    pass_ = settings[0];
    const bool forward = flag_of(context, settings[1], "`forward`");
    init_ = settings[2];

    counter_ = open_loop(code_, levels);
    first_ = code_.name(code_.less(counter_, code_.integer(1)), "first");
    const NodeId at = forward ? code_.add(counter_, code_.integer(levels.start))
                              : code_.subtract(code_.integer(levels.stop - 1), counter_);
    here_ = {{levels.dimension, at, code_.truth(true)}};
    before_ = {
        {levels.dimension, code_.add(at, code_.integer(forward ? -1 : 1)), code_.truth(true)}};
    level_ = place(context, scan, here_[0]);
  }

  /// The columns, in the shape of the state.
  Value write() {
    // With None for `init`, the first level runs other code than the rest, and gives the types.
    const bool peeled = std::holds_alternative<None>(init_);
    Value start =
        peeled ? context_.assuming(first_, [&] { return run_pass(init_); }) : read(context_, init_);
    for (;;) {
      std::vector<Field*> fields;
      Value columns = map_leaves(context_, start, [&](const Value& leaf) {
        const DType dtype = code_.graph.dtype(number_of(context_, leaf));
        return fields.emplace_back(temporary(context_, column_name(), {levels_}, dtype));
      });
      const Value previous = map_leaves(context_, columns, [&](const Value& column) {
        return Number{load(code_, *std::get<Field*>(column), before_)};
      });
      const Value next =
          peeled ? context_.assuming(code_.negation(first_), [&] { return run_pass(previous); })
                 : run_pass(choose(context_, first_, start, previous));
      if (describe(next) != describe(start)) {
        context_.fail(Fault::Type, "the scan's state starts as {}, but the pass returns {}",
                      describe(start), describe(next));
      }
      const Value joined = choose(context_, first_, start, next);
      if (close(fields, leaves_of(context_, peeled ? joined : next))) return columns;

      // The state starts narrower than it goes on, as with init=0 and floats: widen it and retry.
      const std::vector<NodeId> widest = leaves_of(context_, joined);
      auto like = widest.begin();
      start = map_leaves(context_, start, [&](const Value& leaf) {
        return Number{code_.cast(number_of(context_, leaf), code_.graph.dtype(*like++))};
      });
    }
  }

 private:
  Value run_pass(const Value& state) {
    const View& level = *as<View>(level_);
    Arguments arguments{level.items};
    arguments.positional[0] = state;
    const Override moved(context_.in_operator("a scan").position, level.position);
    return read(context_, call(context_, pass_, arguments));
  }

  /// Stores the state and ends the loop, unless a number is too wide for its column.
  bool close(const std::vector<Field*>& fields, const std::vector<NodeId>& state) {
    if (fields.empty()) context_.fail(Fault::Type, "a scan's state cannot be empty");
    for (size_t i = 0; i < fields.size(); ++i) {
      if (wider(code_.graph.dtype(state[i]), fields[i]->dtype) != fields[i]->dtype) return false;
    }
    std::vector<NodeId> stores;
    for (size_t i = 0; i < fields.size(); ++i) {
      stores.push_back(store(code_, *fields[i], here_, code_.cast(state[i], fields[i]->dtype)));
    }
    close_loops(code_, std::move(stores), {&counter_, 1}, fields);
    return true;
  }

  std::string column_name() const {
    const Definition* definition = as<Function>(pass_)->definition;
    return definition == nullptr ? "column" : std::string(definition->name);
  }

  Context& context_;
  Code& code_;
  IndexRange levels_;
  Value pass_;
  Value init_;
  Value level_;  ///< The lifted scan, moved to the loop's level.
  NodeId counter_;
  NodeId first_;
  Position here_;
  Position before_;
};

}  // namespace

Value make_scan(Context& context, const Arguments& arguments) {
  if (arguments.positional.empty()) return context.partial(make_scan, arguments);
  const auto given = bind_builtin(context, "scan", arguments, {"op"}, {"forward", "init"});
  context.expect<Shared<Function>>(given[0], "an operator to scan with");
  const bool forward =
      std::holds_alternative<None>(given[1]) || flag_of(context, given[1], "`forward`");
  return context.partial(lift_scan, {{given[0], Number{context.code.truth(forward)}, given[2]}});
}

bool is_scan(const Value& function) {
  const auto* scan = as<Function>(function);
  return scan != nullptr && scan->builtin == lift_scan;
}

Value read_column(Context& context, const Value& view) {
  Code& code = context.code;
  Sweep& sweep = context.in_operator("a scan");
  const Position& position = as<View>(view)->position;
  const IndexRange* levels = along(sweep.domain, context.sequential_axis);
  const Index* level = along(position, context.sequential_axis);
  if (levels == nullptr || level == nullptr) {
    context.fail(Fault::Misplaced,
                 "a scan needs `@gt.program(sequential_axis=K)`, and a domain along that axis");
  }

  Value columns;
  {
    // The whole column is computed, whatever is known about the level that asks for it.
    const std::vector<Assumption> known = context.assumptions;
    const Override whole_column(context.assumptions, {});
    for (const Assumption& assumption : known) {
      if (!code.varies_with(assumption.condition, level->at)) context.assume(assumption.condition);
    }
    Key key{context.guard()};
    context.identify(place(context, view, {level->dimension, code.integer(0), code.truth(true)}),
                     key);
    if (!sweep.results.contains(key))
      sweep.results[key] = ColumnLoop(context, view, *levels).write();
    columns = sweep.results[key];
  }
  return read(context, view_at(context, columns, position));
}

}  // namespace uir::stencil
