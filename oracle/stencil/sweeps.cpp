#include "stencil/sweeps.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "stencil/arithmetic.hpp"
#include "stencil/interpreter.hpp"
#include "stencil/views.hpp"

namespace uir::stencil {
namespace {

struct Nest {
  std::vector<NodeId> counters;  ///< Outermost first.
  Position position;             ///< In the order of the domain.
};

/// The sequential axis goes innermost, so that a column is scanned once and not for each level.
Nest open_nest(Context& context, const Domain& domain) {
  Code& code = context.code;
  Nest nest{{}, Position(domain.size())};
  for (const bool sequential : {false, true}) {
    for (size_t i = 0; i < domain.size(); ++i) {
      if ((domain[i].dimension == context.sequential_axis) != sequential) continue;
      const NodeId counter = nest.counters.emplace_back(open_loop(code, domain[i]));
      nest.position[i] = {domain[i].dimension, code.add(counter, code.integer(domain[i].start)),
                          code.truth(true)};
    }
  }
  return nest;
}

void require_writable(Context& context, const Field& field, const Domain& domain) {
  const bool inside = std::ranges::all_of(domain, [&](const IndexRange& range) {
    const IndexRange* room = along(field.domain, range.dimension);
    return room != nullptr && room->start <= range.start && range.stop <= room->stop;
  });
  if (inside && field.domain.size() == domain.size()) return;
  context.fail(Fault::WriteOutside, "`{}` is over {}, so it cannot be written over {}", field.name,
               domain_text(field.domain), domain_text(domain));
}

struct Outputs {
  std::vector<Field*> fields;
  std::vector<NodeId> values;
};

/// Pairs each field of `out` with its part of the operator's result.
void match(Context& context, const Value& out, const Value& result, Outputs& outputs) {
  const Level level = context.step();
  const auto* fields = as<Tuple>(out);
  const auto* results = as<Tuple>(result);
  const size_t wanted = fields == nullptr ? 1 : fields->items.size();
  if (std::holds_alternative<None>(result) ||
      wanted != (results == nullptr ? 1 : results->items.size())) {
    if (fields != nullptr && wanted == 1) return match(context, fields->items[0], result, outputs);
    context.fail(Fault::Type, "the operator returns {}, but `out` has {}", describe(result),
                 counted(wanted, "field"));
  }
  if (fields != nullptr) {
    for (size_t i = 0; i < wanted; ++i) {
      match(context, fields->items[i], results == nullptr ? result : results->items[i], outputs);
    }
    return;
  }
  Field* field = context.expect<Field*>(out, "a field in `out`");
  if (std::ranges::count(outputs.fields, field) > 0) {
    context.fail(Fault::Call, "`{}` is in `out` twice", field->name);
  }
  const NodeId value = number_of(context, results == nullptr ? result : results->items[0]);
  const DType dtype = context.code.graph.dtype(value);
  if (wider(dtype, field->dtype) != field->dtype) {
    context.fail(Fault::Type,
                 "the operator gives {0}s, but `{1}` holds {2}s; declare it with "
                 "dtype={0}, or convert with {2}(...)",
                 type_name(dtype), field->name, type_name(field->dtype));
  }
  outputs.fields.push_back(field);
  outputs.values.push_back(context.code.cast(value, field->dtype));
}

void write(Code& code, const Nest& nest, const Outputs& outputs) {
  std::vector<NodeId> stores;
  for (size_t i = 0; i < outputs.fields.size(); ++i) {
    stores.push_back(store(code, *outputs.fields[i], nest.position, outputs.values[i]));
  }
  close_loops(code, std::move(stores), nest.counters, outputs.fields);
}

/// Whether the sweep reads the field anywhere but at the point that it writes.
bool reads_around(Code& code, const Sweep& sweep, const Field& field) {
  const NodeId written = element(code, field, sweep.counters);
  return std::ranges::any_of(sweep.reads, [&](const auto& read) {
    return read.first == &field && read.second != written;
  });
}

std::string one_line(std::string_view text) {
  std::string line = printable(text.substr(0, std::min<size_t>(text.find('\n'), 100)));
  std::erase(line, '#');
  return line;
}

}  // namespace

Value apply_operator(Context& context, const Arguments& arguments) {
  context.outside_operator("applying an operator to a domain");
  Code& code = context.code;
  const auto& domain = std::get<Domain>(arguments.positional[1]);
  const uint32_t line = context.source.line_of(context.site.offset);
  code.heading(fmt::format("line {}: {}", line, one_line(context.source.text(context.site))));

  const Nest nest = open_nest(context, domain);
  Sweep& sweep = context.sweep.emplace(Sweep{domain, nest.position, nest.position});
  Arguments views;
  for (const Value& argument : std::span(arguments.positional).subspan(2)) {
    views.positional.push_back(view_at(context, argument, nest.position));
  }
  const Value* out = nullptr;
  for (const auto& [keyword, argument] : arguments.keywords) {
    if (keyword == "out" && out == nullptr) {
      out = &argument;
    } else {
      views.keywords.emplace_back(keyword, view_at(context, argument, nest.position));
    }
  }
  if (out == nullptr) context.fail(Fault::Call, "say where the result goes, with `out=`");

  Outputs outputs;
  match(context, *out, read(context, call(context, arguments.positional[0], views)), outputs);
  if (outputs.fields.empty()) context.fail(Fault::Call, "`out` is empty");

  // Every read sees the fields as they were before the sweep, so some results wait in scratch.
  Outputs copies;
  std::vector<const Field*> scratch;
  for (Field*& field : outputs.fields) {
    require_writable(context, *field, domain);
    if (!reads_around(code, sweep, *field)) continue;
    copies.fields.push_back(field);
    scratch.push_back(field = temporary(context, "new_" + field->name, domain, field->dtype));
  }
  context.sweep.reset();
  write(code, nest, outputs);
  if (scratch.empty()) return None{};

  code.heading(fmt::format("line {}: copy the result into place", line));
  const Nest copying = open_nest(context, domain);
  for (const Field* field : scratch) copies.values.push_back(load(code, *field, copying.position));
  write(code, copying, copies);
  return None{};
}

NodeId open_loop(Code& code, const IndexRange& range) {
  std::string name = range.dimension->name;
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return code.name(code.graph.range(code.integer(range.size()), Axis::Loop), name);
}

void close_loops(Code& code, std::vector<NodeId> stores, Nodes counters,
                 std::span<Field* const> fields) {
  std::vector<NodeId> effects = std::move(stores);
  for (size_t i = counters.size(); i-- > 0;) {
    effects.push_back(counters[i]);
    effects = {code.name(code.graph.make(Op::End, effects), "end_" + code.names[counters[i]])};
  }
  for (Field* field : fields) {
    const NodeId next = code.graph.make(Op::After, {field->version, effects[0]});
    field->version = code.name(next, field->name + "_done");
    if (code.buffers.contains(code.graph.storage(next))) code.roots.push_back(next);
  }
}

Field* temporary(Context& context, std::string name, Domain domain, DType dtype) {
  const NodeId memory = context.code.name(context.code.graph.alloc(dtype, volume(domain)), name);
  return &context.fields.emplace_back(Field{std::move(name), std::move(domain), dtype, memory});
}

}  // namespace uir::stencil
