#include "convert/composer.hpp"

#include <fmt/format.h>

#include <utility>

#include "syntax/spelling.hpp"

namespace uir {

Composer::Composer(const Listing& original, Dialect to) : to_(to) {
  for (const Statement& statement : original.statements) taken_.insert(statement.name);
}

void Composer::begin(const Statement& original, Dims shape) {
  original_ = &original;
  shape_ = shape;
  above_ += original.above;
  steps_ = 0;
}

void Composer::finish(Statement last) {
  add(std::move(last));
  finish();
}

void Composer::finish() {
  statements_.back().name = original_->name;
  statements_.back().comment = original_->comment;
}

void Composer::skip() {
  if (!original_->comment.empty()) above_ += original_->comment + '\n';
}

Term Composer::add(Statement statement) {
  do {
    statement.name = fmt::format("{}_{}", original_->name, ++steps_);
  } while (!taken_.insert(statement.name).second);
  statement.above = std::exchange(above_, "");
  statement.comment.clear();
  return Term::name(statements_.emplace_back(std::move(statement)).name);
}

Term Composer::cast(Term x, DType dtype) {
  Statement statement{.op = "cast", .operands = {std::move(x)}};
  statement.set_attribute("dtype", Term::word(std::string(name_of(dtype))));
  return add(std::move(statement));
}

Term Composer::literal(std::string text) {
  if (shape_.empty()) return Term::word(std::move(text));
  Statement statement{.op = "expand", .operands = {Term::word(std::move(text))}};
  statement.set_attribute("shape", Term::list(shape_));
  if (to_ == Dialect::Official) respell(statement, to_);
  return add(std::move(statement));
}

Listing Composer::take(const std::string& tail) { return {std::move(statements_), above_ + tail}; }

}  // namespace uir
