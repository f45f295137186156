#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "ir/graph.hpp"
#include "stencil/ast.hpp"

/// What expressions evaluate to at compile time.
namespace uir::stencil {

class Context;
struct Field;

/// A tag for indices. A connectivity is one too: its indices number an element's neighbors.
struct Dimension {
  std::string name;

  // For a connectivity only.
  const Dimension* from = nullptr;
  const Dimension* to = nullptr;
  Field* table = nullptr;  ///< Over `from` and this dimension.
  int32_t max_neighbors = 0;
  bool has_skip_values = false;
  std::map<std::string_view, int32_t> aliases;

  bool is_connectivity() const { return from != nullptr; }
};

struct IndexRange {
  const Dimension* dimension;
  int64_t start;
  int64_t stop;

  int64_t size() const { return stop - start; }
  bool operator==(const IndexRange&) const = default;
};

/// At most one range for each dimension, none of them empty.
using Domain = std::vector<IndexRange>;

/// Row-major, in the order of its domain.
struct Field {
  std::string name;
  Domain domain;
  DType dtype;
  NodeId version;  ///< Its memory as of the statement being run.
};

struct Number {
  NodeId node;
};

struct Index {
  const Dimension* dimension;
  NodeId at;
  NodeId present;                   ///< False once the way here has led through a skip value.
  const Dimension* from = nullptr;  ///< Where a way through connectivities began.
};

/// At most one index for each dimension.
using Position = std::vector<Index>;

/// `I + 1` moves by `amount`, and `V2E(1)` goes to the neighbor with that number.
struct Offset {
  const Dimension* dimension;
  NodeId amount;
};
using Shift = std::vector<Offset>;

struct None {};
struct Ellipsis {};

template <class T>
using Shared = std::shared_ptr<const T>;
struct Tuple;
struct View;
struct Function;

using Value = std::variant<None, Ellipsis, std::string_view, Number, Index, Shift, Domain,
                           const Dimension*, Field*, Shared<Tuple>, Shared<View>, Shared<Function>>;

/// A value made of others. Context::share fills these in.
struct Compound {
  std::vector<Value> items;
  int depth = 0;
  mutable uint32_t identity = 0;  ///< See Context::identify.
};

/// Also a list, and a list of neighbors, some of which may be missing.
struct Tuple : Compound {
  std::vector<NodeId> present;  ///< For each item.
};

/// A field at a position. It becomes a number only when it is read.
struct View : Compound {
  enum class Kind : uint8_t {
    Stored,   ///< items: the field.
    Lifted,   ///< items: an operator and its arguments.
    Either,   ///< items: a condition and two views.
    Element,  ///< items: a view of tuples, a subscript, and the size that they must have or None.
  };

  Kind kind = Kind::Stored;
  Position position;
  Span site;  ///< Where it was last lifted or shifted, which a bad read is blamed on; or empty.
};

struct Arguments {
  std::vector<Value> positional;
  std::vector<std::pair<std::string_view, Value>> keywords;
};

using Builtin = Value (*)(Context&, const Arguments&);

/// A definition with its defaults and captured names, or a builtin with some of its arguments, as
/// in `op[...]` and `IndexRange[I]`. The last of `items` belong to `keywords`.
struct Function : Compound {
  const Definition* definition = nullptr;
  Builtin builtin = nullptr;
  std::vector<std::string_view> keywords;

  /// `items`, as arguments.
  Arguments held() const;
};

/// The compound that a value is, or null.
template <class T>
const T* as(const Value& value) {
  const auto* shared = std::get_if<Shared<T>>(&value);
  return shared == nullptr ? nullptr : shared->get();
}
const Compound* as_compound(const Value& value);

/// The entry of a position or a domain that is for this dimension, or null.
template <class Entries>
auto* along(Entries& entries, const Dimension* dimension) {
  const auto found = std::ranges::find(entries, dimension, &Entries::value_type::dimension);
  return found == entries.end() ? nullptr : &*found;
}

/// "a view", "a tuple of 2".
std::string describe(const Value& value);
/// "I in [0, 9), J in [0, 7)".
std::string domain_text(const Domain& domain);
/// "float", "int" or "bool".
std::string_view type_name(DType dtype);
/// The number of points, saturating.
int64_t volume(const Domain& domain);

}  // namespace uir::stencil
