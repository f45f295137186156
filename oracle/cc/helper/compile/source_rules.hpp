#pragma once

#include <vector>

#include "cc/protocol.hpp"

namespace clang {
class ASTContext;
class Preprocessor;
}  // namespace clang

/// The strict rules that judge the source as clang sees it. Each adds its findings to the list.
namespace uir::cc {

/// `loops`, and inline assembly for `calls`, from each token that the parser goes on to get.
void watch_keywords(clang::Preprocessor& preprocessor, LoopRule loops,
                    std::vector<Finding>& findings);

/// `calls`, and `recursion` by name. Recursion through a pointer shows when the kernel runs.
void judge_references(clang::ASTContext& ast, std::vector<Finding>& findings);

}  // namespace uir::cc
