#include <algorithm>

#include "base/text.hpp"
#include "stencil/arithmetic.hpp"
#include "stencil/declarations.hpp"
#include "stencil/interpreter.hpp"
#include "stencil/sweeps.hpp"
#include "stencil/views.hpp"

namespace uir::stencil {
namespace {

/// The argument for each parameter, or null.
std::vector<const Value*> match_arguments(Context& context, std::string_view name,
                                          const Arguments& arguments,
                                          std::span<const Parameter> parameters) {
  const size_t places = std::ranges::count(parameters, false, &Parameter::keyword_only);
  if (arguments.positional.size() > places) {
    context.fail(Fault::Call, "`{}` takes {}, not {}", name, counted(places, "argument"),
                 arguments.positional.size());
  }
  std::vector<const Value*> given;
  for (const Value& argument : arguments.positional) given.push_back(&argument);
  given.resize(parameters.size());
  for (const auto& [keyword, argument] : arguments.keywords) {
    const size_t at = std::ranges::find(parameters, keyword, &Parameter::name) - parameters.begin();
    if (at == given.size()) context.fail(Fault::Call, "`{}` has no parameter `{}`", name, keyword);
    if (given[at] != nullptr) context.fail(Fault::Call, "`{}` is given twice", keyword);
    given[at] = &argument;
  }
  return given;
}

[[noreturn]] void missing_argument(Context& context, std::string_view name, std::string_view what) {
  context.fail(Fault::Call, "`{}` needs an argument for `{}`", name, what);
}

Value enter(Context& context, const Function& function, const Arguments& arguments) {
  const Definition& definition = *function.definition;
  Scope scope{&context.globals};
  for (auto& [name, value] : function.held().keywords) scope.names[name] = std::move(value);
  const auto given = match_arguments(context, definition.name, arguments, definition.parameters);
  for (size_t i = 0; i < given.size(); ++i) {
    const Parameter& parameter = definition.parameters[i];
    if (given[i] != nullptr) {
      scope.names[parameter.name] = *given[i];
    } else if (parameter.keyword_only && parameter.name == "position") {
      const Position& position = context.in_operator("`position`").position;
      scope.names[parameter.name] = context.tuple({position.begin(), position.end()});
    } else if (!parameter.fallback) {
      missing_argument(context, definition.name, parameter.name);
    }
  }
  const Override returning(context.site, context.site);
  context.callers.push_back(context.site);
  Value result = run_body(context, scope, definition.body);
  context.callers.pop_back();
  return result;
}

Value lift(Context& context, const Arguments& arguments) {
  if (!arguments.keywords.empty()) {
    context.fail(Fault::Call, "a lifted operator takes no keyword arguments");
  }
  return context.view(View::Kind::Lifted, arguments.positional,
                      context.in_operator("`op[...]`").position);
}

Value call_definition(Context& context, const Value& callee, const Arguments& arguments) {
  const Function& function = *as<Function>(callee);
  if (!context.sweep) return enter(context, function, arguments);

  // `op(u, position=p)` is `op[...](u)[p]`.
  if (arguments.keywords.size() == 1 && arguments.keywords[0].first == "position") {
    Arguments lifted{arguments.positional};
    lifted.positional.insert(lifted.positional.begin(), callee);
    return read(context,
                shift_view(context, lift(context, lifted), {&arguments.keywords[0].second, 1}));
  }
  Key key{context.guard()};
  context.identify(callee, key);
  context.identify(context.sweep->position, key);
  for (const Value& argument : arguments.positional) context.identify(argument, key);
  for (const auto& [keyword, argument] : arguments.keywords) {
    context.identify(keyword, key);
    context.identify(argument, key);
  }
  auto& results = context.sweep->results;
  if (const auto known = results.find(key); known != results.end()) return known->second;
  return results[key] = enter(context, function, arguments);
}

/// `V2E(1)` and `V2E[1]` are shifts, and `K[3]` is an index.
Value numbered(Context& context, const Dimension* dimension, std::span<const Value> numbers) {
  if (numbers.size() != 1) context.fail(Fault::Call, "{} takes one number", dimension->name);
  const NodeId number = integer_of(context, numbers[0]);
  if (!dimension->is_connectivity()) return Index{dimension, number, context.code.truth(true)};
  return Shift{{dimension, number}};
}

}  // namespace

Value make_function(Context& context, const Scope& scope, const Definition& definition) {
  Function function{{}, &definition};
  const auto hold = [&](std::string_view name, Value value) {
    function.keywords.push_back(name);
    function.items.push_back(std::move(value));
  };
  for (const std::string_view name : definition.captures) {
    if (const Value* value = scope.find(name)) hold(name, *value);
  }
  for (const Parameter& parameter : definition.parameters) {
    if (parameter.fallback) hold(parameter.name, evaluate(context, scope, *parameter.fallback));
  }
  return context.share(std::move(function));
}

Value call(Context& context, const Value& callee, const Arguments& arguments) {
  const Level level = context.step();
  if (const auto* function = as<Function>(callee)) {
    if (function->definition != nullptr) return call_definition(context, callee, arguments);
    Arguments all = function->held();
    std::ranges::copy(arguments.positional, std::back_inserter(all.positional));
    std::ranges::copy(arguments.keywords, std::back_inserter(all.keywords));
    return function->builtin(context, all);
  }
  if (!arguments.keywords.empty()) {
    context.fail(Fault::Call, "{} takes no keyword arguments", describe(callee));
  }
  if (const auto* dimension = std::get_if<const Dimension*>(&callee)) {
    return numbered(context, *dimension, arguments.positional);
  }
  return shift_view(context, callee, arguments.positional);
}

Value subscript(Context& context, const Value& object, std::span<const Value> subscripts) {
  if (subscripts.empty()) context.fail(Fault::Syntax, "the brackets are empty");
  const Value& first = subscripts[0];
  if (const auto* dimension = std::get_if<const Dimension*>(&object)) {
    return numbered(context, *dimension, subscripts);
  }
  if (const auto* function = as<Function>(object)) {
    if (std::holds_alternative<Ellipsis>(first)) return context.partial(lift, {{object}});
    if (function->items.empty() && takes_dimensions(function->builtin)) {
      return context.partial(function->builtin, {{subscripts.begin(), subscripts.end()}});
    }
    Domain domain;
    for (const Value& part : subscripts) {
      domain = product(context, domain, context.expect<Domain>(part, "a domain or `...`"));
    }
    return context.partial(apply_operator, {{object, domain}});
  }
  if (subscripts.size() == 1 && std::holds_alternative<Number>(first)) {
    const auto* view = as<View>(object);
    if (view != nullptr && view->kind != View::Kind::Stored) {
      return context.view(View::Kind::Element, {object, first, None{}}, {});
    }
    const Shared<Tuple> tuple = items_of(context, object);
    return tuple->items[item_number(context, first, tuple->items.size())];
  }
  return shift_view(context, object, subscripts);
}

std::vector<Value> bind_builtin(Context& context, std::string_view name, const Arguments& arguments,
                                std::initializer_list<std::string_view> required,
                                std::initializer_list<std::string_view> optional) {
  std::vector<Parameter> parameters;
  for (const auto names : {required, optional}) {
    for (const std::string_view parameter : names) parameters.push_back({parameter});
  }
  std::vector<Value> values;
  for (const Value* given : match_arguments(context, name, arguments, parameters)) {
    if (given == nullptr && values.size() < required.size()) {
      missing_argument(context, name, parameters[values.size()].name);
    }
    values.push_back(given == nullptr ? None{} : *given);
  }
  return values;
}

}  // namespace uir::stencil
