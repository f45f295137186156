#pragma once

#include <span>

#include "stencil/context.hpp"

/// Running the syntax tree: statements.cpp, expressions.cpp and calls.cpp.
namespace uir::stencil {

void run_file(Context& context, const Block& file);

/// Runs a function's body, and gives what it returns.
Value run_body(Context& context, Scope& scope, const Block& body);

/// Binds the names of `target`, which may be a tuple.
void assign(Context& context, Scope& scope, const Expr& target, const Value& value);
void require_size(Context& context, size_t given, size_t wanted);

Value evaluate(Context& context, const Scope& scope, const Expr& expr);

/// The items of a tuple, or of the one that a view sees.
Shared<Tuple> items_of(Context& context, const Value& value);

/// A function that remembers its defaults, and what it needs of `scope`.
Value make_function(Context& context, const Scope& scope, const Definition& definition);

/// `callee(arguments)` and `object[subscripts]`.
Value call(Context& context, const Value& callee, const Arguments& arguments);
Value subscript(Context& context, const Value& object, std::span<const Value> subscripts);

/// A builtin's arguments in the order of its parameters, with None for those left out.
std::vector<Value> bind_builtin(Context& context, std::string_view name, const Arguments& arguments,
                                std::initializer_list<std::string_view> required,
                                std::initializer_list<std::string_view> optional = {});

}  // namespace uir::stencil
