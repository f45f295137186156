#pragma once

#include <clang/AST/Expr.h>

#include <algorithm>
#include <vector>

namespace uir::cc {

/// Visits `root` and what it evaluates, in source order and without recursion. Where `visit` gives
/// false, a statement's parts are left out.
template <class Visit>
void walk(const clang::Stmt* root, Visit visit) {
  for (std::vector<const clang::Stmt*> pending{root}; !pending.empty();) {
    const clang::Stmt* statement = pending.back();
    pending.pop_back();
    if (statement == nullptr || !visit(*statement)) continue;
    const auto* size = llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(statement);
    if (size != nullptr && !size->getTypeOfArgument()->isVariablyModifiedType()) continue;
    if (const auto* generic = llvm::dyn_cast<clang::GenericSelectionExpr>(statement)) {
      pending.push_back(generic->getResultExpr());
    } else if (const auto* choice = llvm::dyn_cast<clang::ChooseExpr>(statement)) {
      pending.push_back(choice->getChosenSubExpr());
    } else {
      const size_t first = pending.size();
      for (const clang::Stmt* part : statement->children()) pending.push_back(part);
      std::reverse(pending.begin() + first, pending.end());
    }
  }
}

}  // namespace uir::cc
