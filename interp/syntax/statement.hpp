#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"
#include "ir/types.hpp"
#include "syntax/diagnostic.hpp"
#include "syntax/source.hpp"

namespace uir {

/// An operand or an attribute's value, as written.
struct Term {
  enum class Kind : uint8_t { Name, Word, List };

  Kind kind = Kind::Word;
  std::string text;  ///< A name without its `%`, or a word such as `1.5` or `f32`.
  std::vector<Term> items;
  Span span;

  static Term name(std::string text) { return {Kind::Name, std::move(text)}; }
  static Term word(std::string text) { return {Kind::Word, std::move(text)}; }
  static Term list(std::vector<Term> items) { return {Kind::List, "", std::move(items)}; }
  static Term list(Dims numbers);
};

struct Attribute {
  std::string key;
  Term value;
  Span span;
};

/// `%name = op operands attributes`, with no meaning attached. Tools edit these and print them.
struct Statement {
  std::string name;
  std::string op;  ///< Empty for an alias in the official dialect.
  std::vector<Term> operands;
  std::vector<Attribute> attributes;
  std::string above;    ///< The comment lines and blank lines before it, each with its line feed.
  std::string comment;  ///< The comment after it, from its `#`.
  Span span;
  Span op_span;

  const Term* attribute(std::string_view key) const;
  /// Replaces the attribute, or adds it.
  void set_attribute(std::string_view key, Term value);
};

/// A whole file.
struct Listing {
  std::vector<Statement> statements;
  std::string tail;  ///< Comment lines after the last statement.
};

/// Checks the grammar and nothing more. Throws InvalidProgram.
Listing read_listing(const Source& source, Dialect dialect, const Limits& limits = {});

/// The same a statement at a time, for files too large to hold as a Listing. Reading goes on after
/// a malformed statement, whose name (if it has one) is reported so that its users can be excused.
/// Returns the tail.
std::string read_statements(const Source& source, Dialect dialect, const Limits& limits,
                            const std::function<void(const Statement&)>& accept,
                            const std::function<void(Diagnostic, Span name)>& reject);

// Printing is the same in both dialects.
std::string print(const Term& term);
/// What follows the `=`.
std::string right_side(const Statement& statement);
/// One line, without comments or a line feed.
std::string print(const Statement& statement);
/// With comments, and with the `=` signs of each paragraph in a column.
std::string print(const Listing& listing);

struct DialectLine {
  Dialect dialect = Dialect::Draft;
  Span span;                ///< With its line feed.
  bool misspelled = false;  ///< It is only close to one, and declares nothing.
};

/// The first comment line such as `# dialect: official`.
std::optional<DialectLine> dialect_line(std::string_view text);
std::optional<Dialect> declared_dialect(const Source& source);

struct Literal {
  DType dtype = DType::I32;
  Bits bits = 0;
};

/// Nothing unless the word is a literal of the dialect, and in range.
std::optional<Literal> parse_literal(std::string_view word, Dialect dialect);

}  // namespace uir
