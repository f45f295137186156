#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>

#include "stencil/code.hpp"
#include "stencil/fault.hpp"
#include "stencil/value.hpp"

namespace uir::stencil {

struct Scope {
  const Scope* outer = nullptr;
  std::map<std::string_view, Value> names;

  const Value* find(std::string_view name) const;
};

/// Equal for values that behave alike.
using Key = std::vector<uint64_t>;

/// One application of an operator to a domain, while its loop body is being written.
struct Sweep {
  Domain domain;
  Position counters;  ///< The point being computed.
  Position
      position;  ///< Where the running operator stands: elsewhere if it was lifted and shifted.
  std::set<std::pair<const Field*, NodeId>> reads;  ///< With their offsets in memory.
  /// Results of calls and scans. Without these, n lifted operators would take exponential time.
  std::map<Key, Value> results;
};

/// A condition that holds in the code being written.
struct Assumption {
  NodeId condition;
  NodeId all;  ///< This and every one before it.
};

/// Everything that running a file needs.
class Context {
 public:
  Context(const Source& source, const Limits& limits) : source(source), code(limits) {}

  /// A diagnostic at `site`, with the calls that led there.
  Diagnostic diagnostic(Fault fault, std::string message) const;
  template <class... Args>
  [[noreturn]] void fail(Fault fault, fmt::format_string<Args...> format, Args&&... args) const {
    throw InvalidProgram(diagnostic(fault, fmt::format(format, std::forward<Args>(args)...)));
  }

  /// The value as a T, which `wanted` names for the diagnostic if it is not.
  template <class T>
  const T& expect(const Value& value, std::string_view wanted) const {
    if (const T* found = std::get_if<T>(&value)) return *found;
    fail(Fault::Type, "expected {}, not {}", wanted, describe(value));
  }

  /// The current sweep; `what` names the thing that needs one.
  Sweep& in_operator(std::string_view what);
  void outside_operator(std::string_view what) const;

  /// Counts one step of work and one level of recursion. Throws LimitExceeded.
  [[nodiscard]] Level step();

  template <class T>
  Value share(T compound) {
    measure(compound);
    return std::make_shared<const T>(std::move(compound));
  }
  Value tuple(std::vector<Value> items);
  Value partial(Builtin builtin, Arguments held);
  Value view(View::Kind kind, std::vector<Value> items, Position position);

  void identify(const Value& value, Key& key);
  void identify(const Position& position, Key& key);

  /// What holds in the code being written.
  NodeId guard() { return assumptions.empty() ? code.truth(true) : assumptions.back().all; }
  void assume(NodeId condition);
  /// The result of `body`, run while `condition` holds.
  template <class Body>
  auto assuming(NodeId condition, Body body) {
    assume(condition);
    auto result = body();
    assumptions.pop_back();
    return result;
  }

  const Source& source;
  Code code;
  Scope globals;
  std::deque<Dimension> dimensions;
  std::deque<Field> fields;

  Span site;                  ///< What is being evaluated.
  std::vector<Span> callers;  ///< The calls that led to it, outermost first.
  std::vector<Assumption> assumptions;
  const Dimension* sequential_axis = nullptr;
  std::optional<Sweep> sweep;
  uint64_t steps = 0;

 private:
  void measure(Compound& compound);

  std::map<Key, uint32_t> identities_;
  int depth_ = 0;
};

/// Gives a variable another value until the end of the scope.
template <class T>
class Override {
 public:
  Override(T& variable, T value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(saved_); }

 private:
  T& variable_;
  T saved_;
};

}  // namespace uir::stencil
