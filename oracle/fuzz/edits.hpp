#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>

#include "fuzz/listing.hpp"
#include "suite/judge.hpp"

/// The ways to make a program smaller. An edit need not keep it valid: the oracle, which is quick,
/// sorts out what the compiler gets to see.
namespace uir::fuzz {

/// A program that is being reduced, with as much as the oracle can tell of it.
class Specimen {
 public:
  /// Throws InvalidProgram if the text does not parse.
  Specimen(Test test, TestKind kind, const JudgeOptions& options);
  Specimen(const Specimen&) = delete;
  Specimen& operator=(const Specimen&) = delete;

  const Listing& listing() const { return listing_; }
  TestKind kind() const { return kind_; }
  Dialect dialect() const { return test_.dialect; }
  bool is_valid() const { return program_.has_value(); }

  struct Facts {
    Op op;
    bool closed = false;
    bool known = false;  ///< If not, the contents are zeros.
    Tensor contents;
  };
  /// Of a small value or memory whose statement is well typed.
  std::optional<Facts> facts(const std::string& name) const;

 private:
  Test test_;
  TestKind kind_;
  Listing listing_;
  std::optional<Module> typed_;  ///< Up to the first statement with an error.
  std::optional<Program> program_;
  std::unordered_map<std::string_view, NodeId> nodes_;
};

/// Says whether the listing was taken. What only the edit has left unused need not be removed.
using Offer = std::function<bool(Listing)>;

/// Offers changes at a statement, the boldest first, until one is taken, and says if one was.
using Edit = bool (*)(const Specimen& specimen, size_t at, const Offer& offer);

/// Removes `count` statements from `at` on, and whatever uses them.
bool drop_statements(const Specimen& specimen, size_t at, size_t count, const Offer& offer);

/// Keeps only what the statement needs, and makes its value the program's result.
bool isolate(const Specimen& specimen, size_t at, const Offer& offer);
/// Puts a literal, a param or a buffer's data in its place.
bool replace_by_input(const Specimen& specimen, size_t at, const Offer& offer);
/// Puts one of its operands, or of theirs, in its place.
bool bypass(const Specimen& specimen, size_t at, const Offer& offer);
/// Replaces a loop by one of its iterations.
bool unloop(const Specimen& specimen, size_t at, const Offer& offer);
/// Removes an operand or an attribute, or replaces a name by a literal.
bool drop_part(const Specimen& specimen, size_t at, const Offer& offer);
/// Shrinks an extent or a trip count, and the others that must agree with it.
bool resize(const Specimen& specimen, size_t at, const Offer& offer);
/// Moves literals and data toward 0 and 1.
bool simplify_literals(const Specimen& specimen, size_t at, const Offer& offer);

}  // namespace uir::fuzz
