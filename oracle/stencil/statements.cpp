#include <algorithm>

#include "stencil/arithmetic.hpp"
#include "stencil/declarations.hpp"
#include "stencil/interpreter.hpp"

namespace uir::stencil {
namespace {

/// Runs the statements of one call. Every branch that can be taken is run, each in a scope of its
/// own, and what the branches assign or return is joined by their conditions.
class Body {
 public:
  explicit Body(Context& context) : context_(context), code_(context.code) {}

  Value run(Scope& scope, const Block& body) {
    if (block(scope, body, code_.truth(true))) exits_.push_back({code_.truth(true), None{}});
    Value result = exits_.back().value;
    for (auto exit = exits_.rbegin() + 1; exit != exits_.rend(); ++exit) {
      context_.site = exit->site;
      result = choose(context_, exit->when, exit->value, result);
    }
    return result;
  }

 private:
  struct Exit {
    NodeId when;  ///< Given that no earlier exit was taken.
    Value value;
    Span site;
  };

  struct Branch {
    NodeId condition;  ///< Given that no earlier branch was taken.
    Scope scope;
  };

  /// Whether control can reach the block's end. `path` is the condition for entering it.
  bool block(Scope& scope, const Block& statements, NodeId path) {
    const size_t assumed = context_.assumptions.size();
    const bool goes_on = std::ranges::all_of(statements, [&](const Stmt& stmt) {
      const size_t earlier = exits_.size();
      if (!statement(scope, stmt, path)) return false;
      for (const Exit& exit : std::span(exits_).subspan(earlier)) {
        context_.assume(code_.negation(exit.when));
      }
      return true;
    });
    context_.assumptions.resize(assumed);
    return goes_on;
  }

  bool statement(Scope& scope, const Stmt& stmt, NodeId path) {
    const Level level = context_.step();
    const Expr& first = stmt.exprs[0];
    switch (stmt.kind) {
      case Stmt::Kind::If: return conditional(scope, stmt, path);
      case Stmt::Kind::Return:
        exits_.push_back({path, evaluate(context_, scope, first), stmt.span});
        return false;
      case Stmt::Kind::Expression: evaluate(context_, scope, first); break;
      case Stmt::Kind::Assign:
        assign(context_, scope, first, evaluate(context_, scope, stmt.exprs[1]));
        break;
      case Stmt::Kind::Assert: assertion(scope, first); break;
      case Stmt::Kind::Def: scope.names[first.text] = decorated(scope, stmt); break;
      case Stmt::Kind::Class: {
        const Value base = evaluate(context_, scope, stmt.exprs[1]);
        Scope members{&scope};
        block(members, stmt.blocks[0], path);
        context_.site = stmt.span;
        scope.names[first.text] = declare_connectivity(context_, first.text, base, members);
      }
    }
    return true;
  }

  bool conditional(Scope& scope, const Stmt& stmt, NodeId path) {
    const size_t assumed = context_.assumptions.size();
    std::vector<Branch> going_on;
    for (size_t i = 0; i < stmt.blocks.size(); ++i) {
      const NodeId condition =
          i < stmt.exprs.size() ? test(scope, stmt.exprs[i]) : code_.truth(true);
      if (code_.is(condition, false)) continue;
      Branch branch{condition, {&scope}};
      const NodeId entered = code_.both(path, condition);
      if (context_.assuming(condition,
                            [&] { return block(branch.scope, stmt.blocks[i], entered); })) {
        going_on.push_back(std::move(branch));
      }
      if (code_.is(condition, true)) break;
      context_.assume(code_.negation(condition));
      path = code_.both(path, code_.negation(condition));
    }
    context_.assumptions.resize(assumed);
    context_.site = stmt.span;
    join(scope, going_on);
    return !going_on.empty();
  }

  /// A name that some branch lacks is dropped: definite assignment has shown that nothing uses it.
  void join(Scope& scope, const std::vector<Branch>& branches) {
    std::set<std::string_view> assigned;
    for (const Branch& branch : branches) {
      for (const auto& [name, value] : branch.scope.names) assigned.insert(name);
    }
    for (const std::string_view name : assigned) {
      const auto has_it = [&](const Branch& branch) { return find_local(branch.scope, name); };
      if (!std::ranges::all_of(branches, has_it)) continue;
      Value value = *branches.back().scope.find(name);
      for (auto branch = branches.rbegin() + 1; branch != branches.rend(); ++branch) {
        value = choose(context_, branch->condition, *branch->scope.find(name), value);
      }
      assign(context_, scope, {Expr::Kind::Name, context_.site, {}, name}, value);
    }
  }

  /// Whether the name is bound, other than as a global that a local of the same name hides.
  bool find_local(const Scope& scope, std::string_view name) const {
    const Value* found = scope.find(name);
    return found != nullptr && found != context_.globals.find(name);
  }

  NodeId test(const Scope& scope, const Expr& condition) {
    const Value value = evaluate(context_, scope, condition);
    context_.site = condition.span;
    return truth_of(context_, value);
  }

  Value decorated(const Scope& scope, const Stmt& def) {
    Value function = make_function(context_, scope, *def.definition);
    for (auto decorator = def.exprs.rbegin(); decorator + 1 != def.exprs.rend(); ++decorator) {
      const Value callee = evaluate(context_, scope, *decorator);
      context_.site = decorator->span;
      function = call(context_, callee, {{function}});
    }
    return function;
  }

  void assertion(const Scope& scope, const Expr& claim) {
    context_.site = claim.span;
    context_.outside_operator("`assert`");
    if (claim.operators != std::vector<std::string_view>{"=="}) {
      context_.fail(Fault::Syntax, "an assert has the form `assert field == values`");
    }
    const Value field = evaluate(context_, scope, claim.parts[0]);
    const Value values = evaluate(context_, scope, claim.parts[1]);
    context_.site = claim.span;
    assert_contents(context_, *context_.expect<Field*>(field, "a field before `==`"), values);
  }

  Context& context_;
  Code& code_;
  std::vector<Exit> exits_;
};

void assign_name(Context& context, Scope& scope, std::string_view name, const Value& value) {
  if (const auto* number = std::get_if<Number>(&value)) context.code.name(number->node, name);
  name_fields(context, value, std::string(name));
  scope.names.insert_or_assign(name, value);
}

}  // namespace

void run_file(Context& context, const Block& file) {
  Body(context).run(context.globals, file);
  if (!context.code.roots.empty()) return;
  context.site = file.empty() ? Span{} : file.back().span;
  throw InvalidProgram(
      context.diagnostic(Fault::Misplaced, "the file ends without applying any operator")
          .advise("declare fields with `Field(domain, values)`, and call a program on them"));
}

Value run_body(Context& context, Scope& scope, const Block& body) {
  return Body(context).run(scope, body);
}

void assign(Context& context, Scope& scope, const Expr& target, const Value& value) {
  context.site = target.span;
  if (target.kind == Expr::Kind::Name) return assign_name(context, scope, target.text, value);

  const auto& parts = target.parts;
  const auto star = std::ranges::find(parts, Expr::Kind::Starred, &Expr::kind);
  const auto* view = as<View>(value);
  if (view != nullptr && view->kind != View::Kind::Stored && star == parts.end()) {
    // The parts stay views, so that they can be shifted and scanned.
    const Number size{context.code.integer(std::ssize(parts))};
    for (int64_t i = 0; i < std::ssize(parts); ++i) {
      const Number number{context.code.integer(i)};
      assign(context, scope, parts[i],
             context.view(View::Kind::Element, {value, number, size}, {}));
    }
    return;
  }
  const Shared<Tuple> tuple = items_of(context, value);
  const int64_t spare = std::ssize(tuple->items) - std::ssize(parts);
  if (star == parts.end() || spare < -1) require_size(context, tuple->items.size(), parts.size());
  auto item = tuple->items.begin();
  for (const Expr& part : parts) {
    if (part.kind == Expr::Kind::Starred) {
      assign(context, scope, part.parts[0], context.tuple({item, item + (spare + 1)}));
      item += spare + 1;
    } else {
      assign(context, scope, part, *item++);
    }
  }
}

void require_size(Context& context, size_t given, size_t wanted) {
  if (given == wanted) return;
  context.fail(Fault::Type, "a tuple of {} cannot be unpacked into {} names", given, wanted);
}

}  // namespace uir::stencil
