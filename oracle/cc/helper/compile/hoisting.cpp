#include "cc/helper/compile/hoisting.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/DenseSet.h>

#include "cc/helper/compile/students_text.hpp"
#include "cc/helper/compile/syntax_walk.hpp"

namespace uir::cc {
namespace {

using clang::Expr;
using clang::Stmt;
using clang::VarDecl;
using llvm::dyn_cast;
using llvm::isa;

constexpr size_t kMaxAdvice = 3;
constexpr size_t kMaxQuoted = 60;

const VarDecl* variable_named(const Expr* expression) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenCasts());
  return name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

/// The array or parameter that an element belongs to. A local pointer could point anywhere.
const VarDecl* storage_of(const Expr* element) {
  while (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(element->IgnoreParenCasts()))
    element = subscript->getBase();
  const VarDecl* root = variable_named(element);
  return root != nullptr && (isa<clang::ParmVarDecl>(root) || root->getType()->isArrayType())
             ? root
             : nullptr;
}

bool is_pure(const clang::CallExpr& call) {
  return call.getDirectCallee() != nullptr && !call.getType()->isVoidType() &&
         llvm::all_of(call.arguments(),
                      [](const Expr* argument) { return argument->getType()->isArithmeticType(); });
}

/// What a loop may change.
struct Changes {
  explicit Changes(const clang::ForStmt& loop) {
    walk(&loop, [&](const Stmt& statement) {
      const auto* binary = dyn_cast<clang::BinaryOperator>(&statement);
      const auto* unary = dyn_cast<clang::UnaryOperator>(&statement);
      const auto* call = dyn_cast<clang::CallExpr>(&statement);
      if (binary != nullptr && binary->isAssignmentOp()) assign(binary->getLHS());
      if (unary != nullptr &&
          (unary->isIncrementDecrementOp() || unary->getOpcode() == clang::UO_AddrOf))
        assign(unary->getSubExpr());
      if (call != nullptr && !is_pure(*call)) any_memory = true;
      if (const auto* locals = dyn_cast<clang::DeclStmt>(&statement))
        declared.insert(locals->decl_begin(), locals->decl_end());
      return true;
    });
  }

  void assign(const Expr* target) {
    const VarDecl* variable = variable_named(target);
    if (variable == nullptr) variable = storage_of(target);
    if (variable == nullptr) any_memory = true;
    assigned.insert(variable);
  }

  llvm::DenseSet<const clang::Decl*> assigned, declared;
  bool any_memory = false;
};

/// What one loop's body does on every iteration, leaving out inner loops and branches.
class LoopBody {
 public:
  explicit LoopBody(const clang::ForStmt& loop) : changes_(loop) {
    walk(loop.getBody(), [&](const Stmt& statement) {
      if (isa<clang::ForStmt, clang::IfStmt, clang::SwitchStmt, clang::WhileStmt, clang::DoStmt>(
              statement))
        return false;
      if (const auto* locals = dyn_cast<clang::DeclStmt>(&statement)) {
        for (const clang::Decl* local : locals->decls()) declare(dyn_cast<VarDecl>(local));
      }
      const auto* expression = dyn_cast<Expr>(&statement);
      if (expression == nullptr) return true;
      const Traits traits = traits_of(expression);
      if (traits.same && traits.work && expression->isPRValue() && repeated_ == nullptr)
        repeated_ = expression;
      const auto* binary = dyn_cast<clang::BinaryOperator>(expression);
      return !traits.same && !isa<clang::AbstractConditionalOperator>(expression) &&
             (binary == nullptr || !binary->isLogicalOp());
    });
  }

  /// The first piece of work whose result is the same on every iteration.
  const Expr* repeated() const { return repeated_; }

 private:
  struct Traits {
    bool same = true;   ///< On every iteration.
    bool data = false;  ///< It depends on more than constants and indices.
    bool work = false;  ///< It computes with data.
  };

  void declare(const VarDecl* variable) {
    if (variable == nullptr || !variable->hasInit() || !variable->getType()->isArithmeticType())
      return;
    if (const Traits traits = traits_of(variable->getInit()); traits.same)
      steady_[variable] = traits.data;
  }

  Traits traits_of(const Expr* root) {
    std::vector<const Stmt*> parents_first;
    walk(root, [&](const Stmt& part) {
      if (known_.count(&part) != 0) return false;
      parents_first.push_back(&part);
      return true;
    });
    for (const Stmt* part : llvm::reverse(parents_first)) {
      const Traits traits = combine(*part);
      known_[part] = traits;
    }
    return known_[root];
  }

  Traits combine(const Stmt& node) const {
    Traits traits;
    for (const Stmt* child : node.children()) {
      const Traits part = known_.lookup(child);
      traits = {traits.same && part.same, traits.data || part.data, traits.work || part.work};
    }
    const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node)) {
      const auto* variable = dyn_cast<VarDecl>(name->getDecl());
      if (variable == nullptr) return traits;
      const bool is_steady = steady_.count(variable) != 0;
      traits.same = changes_.assigned.count(variable) == 0 &&
                    (is_steady || changes_.declared.count(variable) == 0);
      traits.data = is_steady ? steady_.lookup(variable) : variable->getType()->isFloatingType();
    } else if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&node)) {
      traits.same = traits.same && !changes_.any_memory && storage_of(element) != nullptr;
      traits.data = true;
    } else if (const auto* call = dyn_cast<clang::CallExpr>(&node)) {
      traits.same = traits.same && is_pure(*call) && call->getNumArgs() > 0;
      traits.work = traits.data;
    } else if (isa<clang::BinaryOperator>(node)) {
      traits.work = traits.data;
    } else if (isa<clang::StmtExpr, clang::MemberExpr, clang::InitListExpr>(node) ||
               (unary != nullptr && !unary->isArithmeticOp())) {
      traits.same = false;
    }
    return traits;
  }

  Changes changes_;
  llvm::DenseMap<const Stmt*, Traits> known_;
  llvm::DenseMap<const VarDecl*, bool> steady_;  ///< Set alike on each iteration; to data or not.
  const Expr* repeated_ = nullptr;
};

Finding advice_on(const Expr& work, const clang::ForStmt& loop, const clang::ASTContext& ast) {
  const clang::SourceManager& sources = ast.getSourceManager();
  const llvm::StringRef text = clang::Lexer::getSourceText(
      sources.getExpansionRange(work.getSourceRange()), sources, ast.getLangOpts());
  const llvm::StringRef shown =
      text.take_front(kMaxQuoted).take_until([](char c) { return c == '\n' || c == '\r'; });
  return {Check::Hoisting, Weight::Advice, "loop-invariant",
          students_line(sources, work.getBeginLoc()),
          fmt::format("`{}{}` is the same on every iteration of the loop on line {}, and could be "
                      "computed before it",
                      shown.str(), shown.size() < text.size() ? "..." : "",
                      students_line(sources, loop.getForLoc()))};
}

}  // namespace

void advise_hoisting(clang::ASTContext& ast, std::vector<Finding>& findings) {
  const size_t most = findings.size() + kMaxAdvice;
  const clang::SourceManager& sources = ast.getSourceManager();
  for (const clang::Decl* declaration : ast.getTranslationUnitDecl()->noload_decls()) {
    const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || !function->doesThisDeclarationHaveABody() ||
        is_in_header(sources, sources.getExpansionLoc(function->getLocation())))
      continue;
    walk(function->getBody(), [&](const Stmt& statement) {
      const auto* loop = dyn_cast<clang::ForStmt>(&statement);
      const Expr* work =
          loop != nullptr && findings.size() < most ? LoopBody(*loop).repeated() : nullptr;
      if (work != nullptr) findings.push_back(advice_on(*work, *loop, ast));
      return true;
    });
  }
}

}  // namespace uir::cc
