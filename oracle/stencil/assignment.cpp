#include "stencil/assignment.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/nearest_word.hpp"
#include "stencil/builtins.hpp"
#include "stencil/fault.hpp"
#include "syntax/error_list.hpp"

namespace uir::stencil {
namespace {

/// Each name with the place where it is first assigned.
using Targets = std::map<std::string_view, Span>;

void collect_targets(const Expr& target, Targets& targets) {
  if (target.kind == Expr::Kind::Name) targets.emplace(target.text, target.span);
  for (const Expr& part : target.parts) collect_targets(part, targets);
}

bool binds_names(const Stmt& stmt) {
  return stmt.kind == Stmt::Kind::Assign || stmt.kind == Stmt::Kind::Def ||
         stmt.kind == Stmt::Kind::Class;
}

void collect_targets(const Block& block, Targets& targets) {
  for (const Stmt& stmt : block) {
    if (binds_names(stmt)) collect_targets(stmt.exprs[0], targets);
    if (stmt.kind != Stmt::Kind::If) continue;
    for (const Block& branch : stmt.blocks) collect_targets(branch, targets);
  }
}

/// One forward pass over a function's body, or the file's. There are no loops, so one is enough.
class Flow {
 public:
  Flow(const Source& source, const Targets& globals, ErrorList& found)
      : source_(source), globals_(globals), found_(found) {}

  void file(const Block& body) {
    locals_ = globals_;
    block(body);
  }

 private:
  void function(const Definition& definition) {
    collect_targets(definition.body, locals_);
    for (const Parameter& parameter : definition.parameters) assign(parameter.name);
    if (block(definition.body) && value_returned_) {
      found_.add(diagnose(Fault::MissingReturn, source_, definition.span,
                          fmt::format("`{}` can reach its end without returning", definition.name))
                     .note("it returns a value here", source_.locate(*value_returned_)));
    }
  }

  /// Whether control can reach the block's end.
  bool block(const Block& statements) {
    return std::ranges::all_of(statements, [&](const Stmt& stmt) { return statement(stmt); });
  }

  bool statement(const Stmt& stmt) {
    for (const Expr& expr : std::span(stmt.exprs).subspan(binds_names(stmt) ? 1 : 0)) use(expr);
    switch (stmt.kind) {
      case Stmt::Kind::If: return branches(stmt.blocks);
      case Stmt::Kind::Return:
        if (stmt.exprs[0].kind != Expr::Kind::None) value_returned_ = stmt.span;
        return false;
      case Stmt::Kind::Def:
        use_fallbacks(*stmt.definition);
        Flow(source_, globals_, found_).function(*stmt.definition);
        break;
      case Stmt::Kind::Class: apart([&] { block(stmt.blocks[0]); }); break;
      default: break;
    }
    if (binds_names(stmt)) assign(stmt.exprs[0]);
    return true;
  }

  /// A name stays assigned if every branch that goes on assigns it.
  bool branches(const std::vector<Block>& blocks) {
    std::map<std::string_view, size_t> assigning;
    size_t going_on = 0;
    for (const Block& branch : blocks) {
      bool goes_on = false;
      const auto names = apart([&] { goes_on = block(branch); });
      if (!goes_on) continue;
      ++going_on;
      for (const std::string_view name : names) ++assigning[name];
    }
    for (const auto& [name, count] : assigning) {
      if (count == going_on) assign(name);
    }
    return going_on > 0;
  }

  void use(const Expr& expr) {
    const Level level(depth_, kMaxRunDepth);
    switch (expr.kind) {
      case Expr::Kind::Name: use_name(expr); break;
      case Expr::Kind::Builtin:
        if (find_builtin(expr.text) == nullptr) undefined(expr);
        break;
      case Expr::Kind::Lambda:
        use_fallbacks(*expr.lambda);
        apart([&] {
          for (const Parameter& parameter : expr.lambda->parameters) assign(parameter.name);
          use(expr.lambda->body[0].exprs[0]);
        });
        break;
      case Expr::Kind::Comprehension:
        use(expr.parts[2]);
        apart([&] {
          assign(expr.parts[1]);
          use(expr.parts[0]);
          for (const Expr& condition : std::span(expr.parts).subspan(3)) use(condition);
        });
        break;
      default:
        for (const Expr& part : expr.parts) use(part);
    }
  }

  void use_fallbacks(const Definition& definition) {
    for (const Parameter& parameter : definition.parameters) {
      if (parameter.fallback) use(*parameter.fallback);
    }
  }

  void use_name(const Expr& name) {
    if (assigned_.contains(name.text)) return;
    if (const auto local = locals_.find(name.text); local != locals_.end()) {
      found_.add(diagnose(Fault::MaybeUnassigned, source_, name.span,
                          fmt::format("`{}` may be unassigned here", name.text))
                     .note("it is assigned here, which is not on every path to that use",
                           source_.locate(local->second))
                     .advise("assign it earlier, or in every branch of the `if`"));
    } else if (!globals_.contains(name.text) && find_builtin(name.text) == nullptr) {
      undefined(name);
    }
  }

  void undefined(const Expr& name) {
    NearestWord meant(name.text);
    for (const std::string_view known : assigned_) meant.consider(known);
    for (const auto& [known, span] : globals_) meant.consider(known);
    for (const NamedBuiltin& builtin : builtins()) meant.consider(builtin.name);
    found_.add(
        diagnose(Fault::UndefinedName, source_, name.span,
                 fmt::format("`{}` is not defined", name.text))
            .advise(meant.word().empty() ? "" : fmt::format("did you mean `{}`?", meant.word())));
  }

  void assign(std::string_view name) {
    if (assigned_.insert(name).second) order_.push_back(name);
  }

  void assign(const Expr& target) {
    Targets names;
    collect_targets(target, names);
    for (const auto& [name, span] : names) assign(name);
  }

  /// Runs `visit`, then takes back what it newly assigned and gives those names.
  template <class Visit>
  std::vector<std::string_view> apart(Visit visit) {
    const size_t before = order_.size();
    visit();
    std::vector<std::string_view> names(order_.begin() + before, order_.end());
    for (const std::string_view name : names) assigned_.erase(name);
    order_.resize(before);
    return names;
  }

  const Source& source_;
  const Targets& globals_;
  ErrorList& found_;
  Targets locals_;
  std::set<std::string_view> assigned_;
  std::vector<std::string_view> order_;
  std::optional<Span> value_returned_;
  int depth_ = 0;
};

}  // namespace

void check_assignment(const Source& source, const Block& file) {
  Targets globals;
  collect_targets(file, globals);
  ErrorList found;
  Flow(source, globals, found).file(file);
  found.throw_if_any();
}

}  // namespace uir::stencil
