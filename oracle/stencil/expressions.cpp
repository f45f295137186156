#include "stencil/arithmetic.hpp"
#include "stencil/builtins.hpp"
#include "stencil/interpreter.hpp"
#include "stencil/views.hpp"

namespace uir::stencil {
namespace {

class Evaluator {
 public:
  Evaluator(Context& context, const Scope& scope)
      : context_(context), code_(context.code), scope_(scope) {}

  Value operator()(const Expr& expr) {
    const Override here(context_.site, expr.span);
    const Level level = context_.step();
    switch (expr.kind) {
      case Expr::Kind::Number:
        return Number{code_.graph.constant(expr.literal.dtype, expr.literal.bits)};
      case Expr::Kind::String: return expr.text;
      case Expr::Kind::None: return None{};
      case Expr::Kind::Ellipsis: return Ellipsis{};
      case Expr::Kind::Name:
      case Expr::Kind::Builtin: return name(expr);
      case Expr::Kind::Tuple: return context_.tuple(arguments(expr.parts).positional);
      case Expr::Kind::Unary: return unary(expr);
      case Expr::Kind::Binary: return run_of_operators(expr);
      case Expr::Kind::Compare: return comparison(expr);
      case Expr::Kind::Logic: return logic(expr);
      case Expr::Kind::Ternary: return ternary(expr);
      case Expr::Kind::Call:
      case Expr::Kind::Subscript: return applied(expr);
      case Expr::Kind::Attribute: return attribute((*this)(expr.parts[0]), expr.text);
      case Expr::Kind::Lambda: return make_function(context_, scope_, *expr.lambda);
      case Expr::Kind::Comprehension: return comprehension(expr);
      case Expr::Kind::Starred:
      case Expr::Kind::Keyword: break;
    }
    context_.fail(Fault::Syntax, "`*` unpacks only into a tuple or a call");
  }

 private:
  Value name(const Expr& expr) {
    const Value* value = expr.kind == Expr::Kind::Name ? scope_.find(expr.text) : nullptr;
    if (value != nullptr) return *value;
    if (const Builtin builtin = find_builtin(expr.text)) return context_.partial(builtin, {});
    context_.fail(Fault::UndefinedName, "`{}` is used before it is defined", expr.text);
  }

  Arguments arguments(std::span<const Expr> exprs) {
    Arguments result;
    for (const Expr& expr : exprs) {
      if (expr.kind == Expr::Kind::Keyword) {
        result.keywords.emplace_back(expr.text, (*this)(expr.parts[0]));
      } else if (expr.kind == Expr::Kind::Starred) {
        const Shared<Tuple> tuple = items_of(context_, (*this)(expr.parts[0]));
        result.positional.insert(result.positional.end(), tuple->items.begin(), tuple->items.end());
      } else {
        result.positional.push_back((*this)(expr));
      }
    }
    return result;
  }

  Value applied(const Expr& expr) {
    const Value object = (*this)(expr.parts[0]);
    const Arguments given = arguments(std::span(expr.parts).subspan(1));
    return expr.kind == Expr::Kind::Call ? call(context_, object, given)
                                         : subscript(context_, object, given.positional);
  }

  /// An operand, read while diagnostics still point at it.
  Value operand(const Expr& expr) {
    const Value value = (*this)(expr);
    const Override here(context_.site, expr.span);
    return read(context_, value);
  }

  Value unary(const Expr& expr) {
    const Value value = operand(expr.parts[0]);
    if (expr.text == "not") return Number{code_.negation(truth_of(context_, value))};
    return expr.text == "-" ? negative(context_, value) : Number{number_of(context_, value)};
  }

  Value run_of_operators(const Expr& expr) {
    Value result = operand(expr.parts[0]);
    for (size_t i = 1; i < expr.parts.size(); ++i) {
      result = binary(context_, expr.operators[i - 1], result, operand(expr.parts[i]));
    }
    return result;
  }

  /// Joins conditions by `and`. As in Python, each is evaluated only where those before it hold.
  template <class Condition>
  NodeId all_in_turn(size_t count, Condition condition) {
    const size_t assumed = context_.assumptions.size();
    NodeId all = code_.truth(true);
    for (size_t i = 0; i < count && !code_.is(all, false); ++i) {
      const NodeId holds = condition(i);
      context_.assume(holds);
      all = code_.both(all, holds);
    }
    context_.assumptions.resize(assumed);
    return all;
  }

  Value comparison(const Expr& expr) {
    const bool identity = expr.operators[0].starts_with("is");
    Value left = identity ? (*this)(expr.parts[0]) : operand(expr.parts[0]);
    return Number{all_in_turn(expr.operators.size(), [&](size_t i) {
      const Value right = operand(expr.parts[i + 1]);
      return compare(context_, expr.operators[i], std::exchange(left, right), right);
    })};
  }

  Value logic(const Expr& expr) {
    const auto flipped = [&](NodeId x) {
      return expr.operators[0] == "or" ? code_.negation(x) : x;
    };
    return Number{flipped(all_in_turn(expr.parts.size(), [&](size_t i) {
      const NodeId side = number_of(context_, operand(expr.parts[i]));
      if (code_.graph.dtype(side) != DType::Bool) {
        context_.fail(Fault::Type, "`{}` takes bools", expr.operators[0]);
      }
      return flipped(side);
    }))};
  }

  /// With views for all three parts this is a view too, whose condition moves when it is shifted.
  Value ternary(const Expr& expr) {
    const Value test = (*this)(expr.parts[0]);
    const NodeId condition = truth_of(context_, test);
    if (code_.is_constant(condition)) return (*this)(expr.parts[code_.is(condition, true) ? 1 : 2]);
    const Value then = context_.assuming(condition, [&] { return (*this)(expr.parts[1]); });
    const Value otherwise =
        context_.assuming(code_.negation(condition), [&] { return (*this)(expr.parts[2]); });
    if (as<View>(test) != nullptr && as<View>(then) != nullptr && as<View>(otherwise) != nullptr) {
      return context_.view(View::Kind::Either, {test, then, otherwise}, {});
    }
    return read_either(context_, condition, then, otherwise);
  }

  Value comprehension(const Expr& expr) {
    const Shared<Tuple> source = items_of(context_, (*this)(expr.parts[2]));
    const auto filters = std::span(expr.parts).subspan(3);
    Tuple result;
    for (size_t i = 0; i < source->items.size(); ++i) {
      Scope inner{&scope_};
      assign(context_, inner, expr.parts[1], source->items[i]);
      Evaluator each(context_, inner);
      const NodeId present = all_in_turn(1 + filters.size(), [&](size_t n) {
        return n == 0 ? source->present[i] : truth_of(context_, each.operand(filters[n - 1]));
      });
      if (code_.is(present, false)) continue;
      result.present.push_back(present);
      result.items.push_back(context_.assuming(present, [&] { return each(expr.parts[0]); }));
    }
    return context_.share(std::move(result));
  }

  Value attribute(const Value& object, std::string_view name) {
    if (const auto* field = std::get_if<Field*>(&object); field != nullptr && name == "domain") {
      return (*field)->domain;
    }
    const auto* dimension = std::get_if<const Dimension*>(&object);
    if (dimension != nullptr && (*dimension)->is_connectivity()) {
      const Dimension& connectivity = **dimension;
      if (name == "max_neighbors") return Number{code_.integer(connectivity.max_neighbors)};
      if (name == "has_skip_values") return Number{code_.truth(connectivity.has_skip_values)};
      if (const auto alias = connectivity.aliases.find(name); alias != connectivity.aliases.end()) {
        return Shift{{&connectivity, code_.integer(alias->second)}};
      }
    }
    context_.fail(Fault::UndefinedName, "{} has no attribute `{}`", describe(object), name);
  }

  Context& context_;
  Code& code_;
  const Scope& scope_;
};

}  // namespace

Value evaluate(Context& context, const Scope& scope, const Expr& expr) {
  return Evaluator(context, scope)(expr);
}

Shared<Tuple> items_of(Context& context, const Value& value) {
  const Value whole = as<View>(value) == nullptr ? value : read(context, value);
  return context.expect<Shared<Tuple>>(whole, "a tuple or a list");
}

}  // namespace uir::stencil
