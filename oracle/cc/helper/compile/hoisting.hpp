#pragma once

#include <vector>

#include "cc/finding.hpp"

namespace clang {
class ASTContext;
}

namespace uir::cc {

/// Advice on work that a loop repeats with the same result each time. Arithmetic on indices alone
/// is left to the C compiler.
void advise_hoisting(clang::ASTContext& ast, std::vector<Finding>& findings);

}  // namespace uir::cc
