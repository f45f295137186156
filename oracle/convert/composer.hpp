#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "syntax/statement.hpp"

namespace uir {

/// Writes the statements that stand for one statement of the other dialect. The last gets its name,
/// and the others are named after it.
class Composer {
 public:
  Composer(const Listing& original, Dialect to);

  /// Literals from now on have this shape.
  void begin(const Statement& original, Dims shape);
  /// Ends with this statement, under the original's name.
  void finish(Statement last);
  /// Ends with the statement that was added last.
  void finish();
  /// Ends with none. The comments go to the next.
  void skip();

  const Statement& last() const { return statements_.back(); }
  Term add(Statement statement);
  Term op(std::string name, std::vector<Term> operands) {
    return add({.op = std::move(name), .operands = std::move(operands)});
  }
  Term where(Term condition, Term a, Term b) {
    return op("where", {std::move(condition), std::move(a), std::move(b)});
  }
  Term cast(Term x, DType dtype);
  Term literal(std::string text);

  Listing take(const std::string& tail);

 private:
  Dialect to_;
  std::unordered_set<std::string> taken_;
  std::vector<Statement> statements_;
  const Statement* original_ = nullptr;
  Dims shape_;
  std::string above_;
  size_t steps_ = 0;
};

}  // namespace uir
