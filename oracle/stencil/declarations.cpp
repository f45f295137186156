#include "stencil/declarations.hpp"

#include <algorithm>

#include "stencil/arithmetic.hpp"
#include "stencil/interpreter.hpp"
#include "syntax/characters.hpp"

namespace uir::stencil {
namespace {

constexpr int32_t kSkipValue = -1;
constexpr size_t kMaxRank = 32;

const Dimension* dimension_of(Context& context, const Value& value) {
  return context.expect<const Dimension*>(value, "a dimension");
}

/// Calls `each` with a dimension and its argument, for `name[I, J](a, b)`.
template <class Each>
void for_each_dimension(Context& context, std::string_view name, const Arguments& arguments,
                        Each each) {
  const auto& all = arguments.positional;
  const size_t rank = all.size() / 2;
  if (rank == 0 || all.size() % 2 != 0 || !arguments.keywords.empty()) {
    context.fail(Fault::Call, "write `{}[I, J](a, b)`, with an argument for each dimension", name);
  }
  for (size_t i = 0; i < rank; ++i) each(all[i], all[rank + i]);
}

/// The rows of a connectivity's table, each padded with skip values to the same length.
std::vector<NodeId> table_entries(Context& context, const Dimension& connectivity,
                                  const Tuple& rows) {
  const int64_t width = connectivity.max_neighbors;
  context.code.graph.limits().require(&Limits::nodes, rows.items.size() * width);
  const int32_t least = connectivity.has_skip_values ? kSkipValue : 0;
  std::vector<NodeId> entries;
  for (int64_t row = 0; row < std::ssize(rows.items); ++row) {
    const Shared<Tuple> listed = items_of(context, rows.items[row]);
    const int64_t count = std::ssize(listed->items);
    if (count > width || (count < width && !connectivity.has_skip_values)) {
      context.fail(Fault::Declaration, "row {} of the table has {} entries, not max_neighbors = {}",
                   row, count, width);
    }
    for (int64_t n = 0; n < width; ++n) {
      const int32_t entry =
          n < count ? constant_of(context, listed->items[n], "a table's entry") : kSkipValue;
      if (entry < least) {
        context.fail(
            Fault::Declaration,
            "row {} of the table has {}; -1 means no neighbor, with has_skip_values = True", row,
            entry);
      }
      entries.push_back(context.code.integer(entry));
    }
  }
  return entries;
}

}  // namespace

Value make_dimension(Context& context, const Arguments& arguments) {
  context.outside_operator("a dimension's declaration");
  const auto given = bind_builtin(context, "Dimension", arguments, {"name"});
  const auto name = context.expect<std::string_view>(given[0], "a name in quotes");
  if (name.empty() || !std::ranges::all_of(name, is_name_character)) {
    context.fail(Fault::Declaration, "a dimension's name has only letters, digits and `_`");
  }
  return &context.dimensions.emplace_back(Dimension{std::string(name)});
}

Value make_index_range(Context& context, const Arguments& arguments) {
  const auto given = bind_builtin(context, "IndexRange", arguments, {"dimension", "start", "stop"});
  const Domain domain{{dimension_of(context, given[0]), constant_of(context, given[1], "`start`"),
                       constant_of(context, given[2], "`stop`")}};
  if (domain[0].size() < 1) {
    context.fail(Fault::Declaration, "{} is empty", domain_text(domain));
  }
  return product(context, {}, domain);
}

Value make_domain(Context& context, const Arguments& arguments) {
  Domain domain;
  for_each_dimension(context, "Domain", arguments, [&](const Value& dimension, const Value& ends) {
    Arguments range{{dimension}};
    const auto& pair = context.expect<Shared<Tuple>>(ends, "a pair (start, stop)")->items;
    range.positional.insert(range.positional.end(), pair.begin(), pair.end());
    domain = product(context, domain, std::get<Domain>(make_index_range(context, range)));
  });
  return domain;
}

Value make_index(Context& context, const Arguments& arguments) {
  const auto given = bind_builtin(context, "Index", arguments, {"dimension", "value"});
  return Index{dimension_of(context, given[0]), integer_of(context, given[1]),
               context.code.truth(true)};
}

Value make_position(Context& context, const Arguments& arguments) {
  std::vector<Value> indices;
  for_each_dimension(context, "Position", arguments, [&](const Value& dimension, const Value& at) {
    indices.push_back(make_index(context, {{dimension, at}}));
  });
  return context.tuple(std::move(indices));
}

Value connectivity_base(Context& context, const Arguments& /*arguments*/) {
  context.fail(Fault::Declaration, "declare it as `class V2E(Connectivity[Vertex, Edge]):`");
}

bool takes_dimensions(Builtin builtin) {
  return builtin == make_index_range || builtin == make_domain || builtin == make_index ||
         builtin == make_position || builtin == connectivity_base;
}

Domain product(Context& context, Domain left, const Domain& right) {
  for (const IndexRange& range : right) {
    if (along(left, range.dimension) != nullptr) {
      context.fail(Fault::Declaration, "{} is in the domain twice", range.dimension->name);
    }
    left.push_back(range);
  }
  if (left.size() > kMaxRank || volume(left) > INT32_MAX) {
    throw LimitExceeded("a domain has at most {} dimensions and {} points", kMaxRank, INT32_MAX);
  }
  return left;
}

Value declare_connectivity(Context& context, std::string_view name, const Value& base,
                           const Scope& members) {
  const auto* kind = as<Function>(base);
  if (kind == nullptr || kind->builtin != connectivity_base || kind->items.size() != 2) {
    connectivity_base(context, {});
  }
  const auto member = [&](std::string_view wanted) -> const Value& {
    if (members.names.contains(wanted)) return members.names.at(wanted);
    context.fail(Fault::Declaration, "the connectivity {} needs `{} = ...`", name, wanted);
  };
  Dimension& connectivity = context.dimensions.emplace_back(
      Dimension{std::string(name), dimension_of(context, kind->items[0]),
                dimension_of(context, kind->items[1])});
  connectivity.max_neighbors = constant_of(context, member("max_neighbors"), "max_neighbors");
  const Shared<Tuple> rows = items_of(context, member("table"));
  if (connectivity.max_neighbors < 1 || rows->items.empty()) {
    context.fail(Fault::Declaration, "the table of {} is empty", name);
  }
  for (const auto& [key, value] : members.names) {
    if (key == "has_skip_values") {
      connectivity.has_skip_values = flag_of(context, value, key);
    } else if (key != "max_neighbors" && key != "table") {
      connectivity.aliases[key] = constant_of(context, value, fmt::format("the alias {}", key));
    }
  }
  const Domain domain{{connectivity.from, 0, std::ssize(rows->items)},
                      {&connectivity, 0, connectivity.max_neighbors}};
  connectivity.table =
      declare_field(context, domain, DType::I32, table_entries(context, connectivity, *rows));
  name_fields(context, connectivity.table, connectivity.name);
  context.code.tables.insert(connectivity.table->version);
  return &connectivity;
}

}  // namespace uir::stencil
