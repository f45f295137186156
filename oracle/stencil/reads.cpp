#include "stencil/arithmetic.hpp"
#include "stencil/interpreter.hpp"
#include "stencil/sweeps.hpp"
#include "stencil/views.hpp"
#include "stencil/witness.hpp"

namespace uir::stencil {
namespace {

/// Adds the output point at which the fault happens, as far as the search had to fix it.
[[noreturn]] void fail_at(Context& context, const Witness& witness, Diagnostic diagnostic) {
  std::vector<std::string> point;
  for (const Index& counter : context.in_operator("a read").counters) {
    const auto [range, start] = context.code.split(counter.at);
    if (const auto count = witness.known.find(range); count != witness.known.end()) {
      point.push_back(
          fmt::format("{} = {}", counter.dimension->name, start + as_i32(count->second)));
    }
  }
  if (!point.empty()) diagnostic.message += fmt::format(", to compute {}", fmt::join(point, ", "));
  throw InvalidProgram(std::move(diagnostic));
}

void require_present(Context& context, const Field& field, const Index& index) {
  Code& code = context.code;
  const NodeId missing = code.both(context.guard(), code.negation(index.present));
  if (const auto witness = find_witness(code, missing, index.present)) {
    fail_at(context, *witness,
            context
                .diagnostic(Fault::MissingNeighbor,
                            fmt::format("`{}` {} read at a neighbor that is missing", field.name,
                                        witness->certain ? "is" : "may be"))
                .advise("test `can_deref(...)` first, or reduce over the list of neighbors"));
  }
}

void require_inside(Context& context, const Field& field, const IndexRange& range, NodeId at) {
  Code& code = context.code;
  const NodeId before = code.less(at, code.integer(range.start));
  const NodeId outside = code.either(before, code.less(code.integer(range.stop - 1), at));
  const auto witness = find_witness(code, code.both(context.guard(), outside), at);
  if (!witness) return;

  std::optional<int32_t> index = code.graph.integer(at);
  if (witness->known.contains(at)) index = as_i32(witness->known.at(at));
  const std::string& name = range.dimension->name;
  const std::string message = fmt::format(
      "`{}` {} read{} outside its domain, {}", field.name, witness->certain ? "is" : "may be",
      index ? fmt::format(" at {} = {},", name, *index) : "", domain_text({range}));
  fail_at(context, *witness,
          context.diagnostic(Fault::ReadOutside, message)
              .advise(index || witness->certain
                          ? "give the field a halo, shrink the output domain, or test the position"
                          : "bound an index that comes from a field with min and max, or with %"));
}

Value read_stored(Context& context, const Value& value, const View& view) {
  const Field& field = *std::get<Field*>(view.items[0]);
  for (const IndexRange& range : field.domain) {
    if (along(view.position, range.dimension) != nullptr) continue;
    if (range.dimension->is_connectivity()) {
      const Value all = range.dimension;
      return read(context, shift_view(context, value, {&all, 1}));
    }
    throw InvalidProgram(
        context
            .diagnostic(Fault::Shift, fmt::format("`{}` lies along {}, and this position does not",
                                                  field.name, range.dimension->name))
            .advise(fmt::format("go there through a connectivity, or give an index, as in {}[0]",
                                range.dimension->name)));
  }
  for (const IndexRange& range : field.domain) {
    const Index& index = *along(view.position, range.dimension);
    require_present(context, field, index);
    require_inside(context, field, range, index.at);
  }
  const NodeId loaded = load(context.code, field, view.position);
  context.in_operator("a read").reads.emplace(&field, context.code.graph.operand(loaded));
  return Number{loaded};
}

Value read_lifted(Context& context, const Value& value, const View& view) {
  if (is_scan(view.items[0])) return read_column(context, value);
  const Override moved(context.in_operator("a lifted operator").position, view.position);
  return read(context, call(context, view.items[0], {{view.items.begin() + 1, view.items.end()}}));
}

Value read_element(Context& context, const View& view) {
  const Value whole = read(context, view.items[0]);
  const auto& items = context.expect<Shared<Tuple>>(whole, "a tuple")->items;
  if (!std::holds_alternative<None>(view.items[2])) {
    require_size(context, items.size(), constant_of(context, view.items[2], "a size"));
  }
  return items[item_number(context, view.items[1], items.size())];
}

}  // namespace

Value read(Context& context, const Value& value) {
  if (const auto* tuple = as<Tuple>(value)) {
    const Level level = context.step();
    Tuple seen = *tuple;
    for (size_t i = 0; i < seen.items.size(); ++i) {
      seen.items[i] =
          context.assuming(seen.present[i], [&] { return read(context, seen.items[i]); });
    }
    return context.share(std::move(seen));
  }
  const auto* view = as<View>(value);
  if (view == nullptr) return value;
  const Level level = context.step();
  const Override blamed(context.site, view->site.length > 0 ? view->site : context.site);
  if (view->kind == View::Kind::Stored) return read_stored(context, value, *view);
  if (view->kind == View::Kind::Lifted) return read_lifted(context, value, *view);
  if (view->kind == View::Kind::Element) return read_element(context, *view);
  return read_either(context, truth_of(context, view->items[0]), view->items[1], view->items[2]);
}

Value read_either(Context& context, NodeId condition, const Value& then, const Value& otherwise) {
  const Value first = context.assuming(condition, [&] { return read(context, then); });
  const Value second =
      context.assuming(context.code.negation(condition), [&] { return read(context, otherwise); });
  return choose(context, condition, first, second);
}

NodeId element(Code& code, const Field& field, const Position& position) {
  NodeId offset = code.integer(0);
  for (const IndexRange& range : field.domain) {
    const NodeId at = along(position, range.dimension)->at;
    const NodeId row = code.multiply(offset, code.integer(range.size()));
    offset = code.add(row, code.clamp(code.add(at, code.integer(-range.start)), range.size() - 1));
  }
  const NodeId operands[] = {field.version,
                             code.name(code.clamp(offset, volume(field.domain) - 1), "at")};
  return code.name(code.graph.make(Op::View, operands, Dims{}), field.name + "_at");
}

NodeId load(Code& code, const Field& field, const Position& position) {
  return code.name(code.graph.make(Op::Load, {element(code, field, position)}), field.name);
}

NodeId store(Code& code, const Field& field, const Position& position, NodeId value) {
  const NodeId stored = code.graph.make(Op::Store, {element(code, field, position), value});
  return code.name(stored, "set_" + field.name);
}

size_t item_number(Context& context, const Value& subscript, size_t size) {
  const int64_t number = constant_of(context, subscript, "a tuple's subscript");
  const auto count = static_cast<int64_t>(size);
  if (number < -count || number >= count) {
    context.fail(Fault::Type, "a tuple of {} has no item {}", size, number);
  }
  return number < 0 ? number + count : number;
}

}  // namespace uir::stencil
