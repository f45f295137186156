#include <algorithm>

#include "stencil/arithmetic.hpp"
#include "stencil/builtins.hpp"
#include "stencil/declarations.hpp"
#include "stencil/interpreter.hpp"

namespace uir::stencil {
namespace {

constexpr std::string_view kUnnamed = "field";

void flatten(Context& context, const Value& image, std::span<const IndexRange> ranges,
             std::vector<Value>& into) {
  if (ranges.empty()) return into.push_back(image);
  const auto* rows = as<Tuple>(image);
  if (rows == nullptr || std::ssize(rows->items) != ranges[0].size()) {
    context.fail(Fault::Declaration, "{} needs a list of {}, not {}", domain_text({ranges[0]}),
                 ranges[0].size(), describe(image));
  }
  for (const Value& row : rows->items) flatten(context, row, ranges.subspan(1), into);
}

std::vector<Value> tabulate(Context& context, const Value& function, const Domain& domain) {
  std::vector<Value> values;
  Arguments point{std::vector<Value>(domain.size())};
  for (int64_t flat = 0; flat < volume(domain); ++flat) {
    int64_t rest = flat;
    for (size_t axis = domain.size(); axis-- > 0; rest /= domain[axis].size()) {
      point.positional[axis] =
          Number{context.code.integer(domain[axis].start + rest % domain[axis].size())};
    }
    // The limit on work is for each element: the size of the field has its own.
    const Override budget(context.steps, context.steps);
    values.push_back(call(context, function, point));
  }
  return values;
}

/// What an image gives for each point, in row-major order.
std::vector<Value> elements_of(Context& context, const Value& image, const Domain& domain) {
  const int64_t size = volume(domain);
  context.code.graph.limits().require(&Limits::nodes, context.steps += size);
  if (as<Function>(image) != nullptr) return tabulate(context, image, domain);
  const auto* list = as<Tuple>(image);
  if (list == nullptr) return std::vector<Value>(size, image);
  if (std::ssize(list->items) == size && as<Tuple>(list->items[0]) == nullptr) return list->items;
  std::vector<Value> values;
  flatten(context, image, domain, values);
  return values;
}

/// The elements as constants of one dtype: `dtype` if it is given, and else the widest among them.
std::vector<NodeId> constants_of(Context& context, std::span<const Value> elements,
                                 std::optional<DType> dtype) {
  std::vector<NodeId> nodes;
  DType widest = dtype.value_or(DType::Bool);
  for (const Value& element : elements) {
    widest =
        wider(widest, context.code.graph.dtype(nodes.emplace_back(number_of(context, element))));
  }
  if (dtype && widest != dtype) {
    context.fail(Fault::Type, "a field of {}s cannot hold {}s", type_name(*dtype),
                 type_name(widest));
  }
  for (NodeId& node : nodes) node = context.code.cast(node, widest);
  return nodes;
}

/// A field of tuples is a tuple of fields.
Value fields_for(Context& context, const Domain& domain, std::span<const Value> elements,
                 std::optional<DType> dtype) {
  const Level level = context.step();
  const auto* first = as<Tuple>(elements[0]);
  if (first == nullptr) {
    const std::vector<NodeId> nodes = constants_of(context, elements, dtype);
    return declare_field(context, domain, context.code.graph.dtype(nodes[0]), nodes);
  }
  std::vector<Value> fields;
  for (size_t i = 0; i < first->items.size(); ++i) {
    std::vector<Value> component;
    for (const Value& element : elements) {
      const auto* tuple = as<Tuple>(element);
      if (tuple == nullptr || tuple->items.size() != first->items.size()) {
        context.fail(Fault::Declaration, "one element is {} and another is {}",
                     describe(elements[0]), describe(element));
      }
      component.push_back(tuple->items[i]);
    }
    fields.push_back(fields_for(context, domain, component, dtype));
  }
  return context.tuple(std::move(fields));
}

/// Takes the seed, both bounds and the indices. It is a hash, so the values are alike on every
/// host, and do not change when the domain grows.
Value random_element(Context& context, const Arguments& arguments) {
  constexpr int kSteps = 1000;  // Few digits keep the printed data short.
  const auto& given = arguments.positional;
  uint32_t hash = IdTable::mix(0, constant_of(context, given[0], "a seed"));
  for (const Value& index : std::span(given).subspan(3)) {
    hash = IdTable::mix(hash, constant_of(context, index, "an index"));
  }
  const auto [low, high] = promote(context, given[1], given[2], DType::F32);
  const double start = as_f32(context.code.graph.bits(low));
  const double width = as_f32(context.code.graph.bits(high)) - start;
  return Number{
      context.code.graph.constant(static_cast<float>(start + width * (hash % kSteps) / kSteps))};
}

}  // namespace

Value make_field(Context& context, const Arguments& arguments) {
  context.outside_operator("a field's declaration");
  const auto given = bind_builtin(context, "Field", arguments, {"domain"}, {"image", "dtype"});
  const auto& domain = context.expect<Domain>(given[0], "a domain");
  std::optional<DType> dtype;
  if (!std::holds_alternative<None>(given[2])) dtype = dtype_named_by(context, given[2]);
  if (std::holds_alternative<None>(given[1])) {
    return declare_field(context, domain, dtype.value_or(DType::F32), {});
  }
  return fields_for(context, domain, elements_of(context, given[1], domain), dtype);
}

Value make_random(Context& context, const Arguments& arguments) {
  context.outside_operator("`random`");
  auto given = bind_builtin(context, "random", arguments, {"seed"}, {"low", "high"});
  for (const int bound : {0, 1}) {
    Value& value = given[1 + bound];
    if (std::holds_alternative<None>(value)) value = Number{context.code.integer(bound)};
  }
  return context.partial(random_element, {given});
}

Field* declare_field(Context& context, Domain domain, DType dtype, Nodes elements) {
  Code& code = context.code;
  const auto slot = static_cast<uint32_t>(code.buffers.size());
  Buffer data{slot, dtype};
  if (std::ranges::any_of(elements, [&](NodeId node) { return code.graph.bits(node) != 0; })) {
    data.bytes.resize(elements.size() * size_of(dtype));
    for (size_t i = 0; i < elements.size(); ++i) data.set(i, code.graph.bits(elements[i]));
  }
  const NodeId buffer = code.graph.buffer(slot, dtype, volume(domain), std::move(data.bytes));
  code.buffers[buffer] = "over " + domain_text(domain);
  return &context.fields.emplace_back(
      Field{std::string(kUnnamed), std::move(domain), dtype, buffer});
}

void name_fields(Context& context, const Value& value, const std::string& name) {
  const auto christen = [&](const Value& item, const std::string& as_name) {
    const auto* field = std::get_if<Field*>(&item);
    if (field == nullptr || (*field)->name != kUnnamed) return;
    (*field)->name = as_name;
    context.code.name(context.code.graph.storage((*field)->version), as_name);
  };
  christen(value, name);
  const auto* tuple = as<Tuple>(value);
  if (tuple == nullptr || tuple->items.empty() ||
      !std::holds_alternative<Field*>(tuple->items[0])) {
    return;
  }
  for (size_t i = 0; i < tuple->items.size(); ++i)
    christen(tuple->items[i], name + std::to_string(i));
}

void assert_contents(Context& context, const Field& field, const Value& values) {
  Code& code = context.code;
  code.heading(fmt::format("line {}: assert", context.source.line_of(context.site.offset)));
  const auto whole = [&](const Field& loaded) {
    return code.name(code.graph.make(Op::Load, {loaded.version}), "all_" + loaded.name);
  };
  NodeId expected = kNoNode;
  if (const auto* other = std::get_if<Field*>(&values)) {
    if ((*other)->dtype != field.dtype || (*other)->domain != field.domain) {
      context.fail(Fault::Type, "`{}` and `{}` differ in domain or dtype", field.name,
                   (*other)->name);
    }
    expected = whole(**other);
  } else {
    const auto elements = elements_of(context, values, field.domain);
    const std::vector<NodeId> constants = constants_of(context, elements, field.dtype);
    expected = code.name(code.graph.make(Op::Stack, constants), "expected");
  }
  const NodeId claim = code.graph.make(Op::Assert, {whole(field), expected});
  code.roots.push_back(code.name(claim, "check_" + field.name));
}

}  // namespace uir::stencil
