#include "stencil/builtins.hpp"

#include "stencil/arithmetic.hpp"
#include "stencil/declarations.hpp"
#include "stencil/interpreter.hpp"
#include "stencil/lists.hpp"
#include "stencil/sweeps.hpp"
#include "stencil/views.hpp"

namespace uir::stencil {
namespace {

Value sole_argument(Context& context, const Arguments& arguments) {
  if (arguments.positional.size() != 1 || !arguments.keywords.empty()) {
    context.fail(Fault::Call, "this function takes one argument");
  }
  return arguments.positional[0];
}

// Decorators. Called without a function, each gives itself with its keywords filled in.

Value local_operator(Context& context, const Arguments& arguments) {
  if (arguments.positional.empty()) return context.partial(local_operator, arguments);
  return bind_builtin(context, "local_operator", arguments, {"op"}, {"domain"})[0];
}

Value column_operator(Context& context, const Arguments& arguments) {
  if (arguments.positional.empty()) return context.partial(column_operator, arguments);
  if (!arguments.keywords.empty()) return make_scan(context, arguments);
  return sole_argument(context, arguments);
}

/// Takes the function and its sequential axis, and then the function's own arguments.
Value run_program(Context& context, const Arguments& arguments) {
  context.outside_operator("a call of a program");
  const Value& axis = arguments.positional[1];
  const Override sequential(context.sequential_axis,
                            std::holds_alternative<None>(axis)
                                ? context.sequential_axis
                                : context.expect<const Dimension*>(axis, "a dimension"));
  Arguments own{{arguments.positional.begin() + 2, arguments.positional.end()}, arguments.keywords};
  std::erase_if(own.keywords,
                [](const auto& keyword) { return keyword.first == "connectivities"; });
  return call(context, arguments.positional[0], own);
}

Value program(Context& context, const Arguments& arguments) {
  if (arguments.positional.empty()) return context.partial(program, arguments);
  const auto given = bind_builtin(context, "program", arguments, {"function"},
                                  {"sequential_axis", "connectivities", "backend", "options"});
  return context.partial(run_program, {{given[0], given[1]}});
}

// Numbers and views.

template <DType kType>
Value converted(Context& context, const Arguments& arguments) {
  return Number{convert(context, number_of(context, sole_argument(context, arguments)), kType)};
}

template <Op kOp>
Value math(Context& context, const Arguments& arguments) {
  const NodeId x = std::get<Number>(converted<DType::F32>(context, arguments)).node;
  return Number{context.code.apply(kOp, {x})};
}

Value absolute(Context& context, const Arguments& arguments) {
  const Value x = read(context, sole_argument(context, arguments));
  const auto [a, b] = promote(context, x, negative(context, x));
  return Number{context.code.maximum(a, b)};
}

Value deref(Context& context, const Arguments& arguments) {
  return read(context, sole_argument(context, arguments));
}

Value is_present(Context& context, const Arguments& arguments) {
  return Number{can_deref(context, sole_argument(context, arguments))};
}

/// `lift(op)` is `op[...]`.
Value lifted(Context& context, const Arguments& arguments) {
  const Value dots = Ellipsis{};
  return subscript(context, sole_argument(context, arguments), {&dots, 1});
}

constexpr NamedBuiltin kBuiltins[] = {
    {"Dimension", make_dimension},
    {"Index", make_index},
    {"Position", make_position},
    {"IndexRange", make_index_range},
    {"Domain", make_domain},
    {"Field", make_field},
    {"Connectivity", connectivity_base},
    {"random", make_random},

    {"local_operator", local_operator},
    {"column_operator", column_operator},
    {"scan", make_scan},
    {"program", program},

    {"lift", lifted},
    {"deref", deref},
    {"can_deref", is_present},
    {"neighbor", one_neighbor},
    {"neighbors", all_neighbors},

    {"range", list_range},
    {"zip", list_zip},
    {"len", list_length},
    {"sum", list_sum},
    {"reduce", list_reduce},
    {"min", list_minimum},
    {"max", list_maximum},

    {"float", converted<DType::F32>},
    {"int", converted<DType::I32>},
    {"bool", converted<DType::Bool>},
    {"abs", absolute},
    {"sqrt", math<Op::Sqrt>},
    {"sin", math<Op::Sin>},
    {"exp2", math<Op::Exp2>},
    {"log2", math<Op::Log2>},
};

}  // namespace

std::span<const NamedBuiltin> builtins() { return kBuiltins; }

Builtin find_builtin(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltins, name, &NamedBuiltin::name);
  return found == std::end(kBuiltins) ? nullptr : found->builtin;
}

DType dtype_named_by(Context& context, const Value& value) {
  const auto* function = as<Function>(value);
  for (const DType dtype : {DType::F32, DType::I32, DType::Bool}) {
    if (function != nullptr && function->builtin == find_builtin(type_name(dtype))) return dtype;
  }
  context.fail(Fault::Type, "a dtype is float, int or bool");
}

}  // namespace uir::stencil
