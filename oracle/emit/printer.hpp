#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "emit/captures.hpp"
#include "emit/spelling.hpp"
#include "kernel/verify.hpp"

namespace uir::emit {

using kernel::Binding;
using kernel::Body;
using kernel::Id;
using kernel::Kind;
using kernel::Op;

/// What C and CUDA have in common: expressions, statements, plain loops and functions. A value
/// gets a variable if it has a label or several uses, and otherwise goes inside its user.
class Printer {
 public:
  /// `qualifiers` go before each function and table that the kernel's code uses.
  struct Language {
    std::string_view name;
    std::string_view function_qualifiers;
    std::string_view table_qualifiers;
  };

  Printer(const kernel::Kernel& kernel, Language language);
  Printer(const Printer&) = delete;
  Printer& operator=(const Printer&) = delete;
  virtual ~Printer() = default;

 protected:
  struct Variable {
    std::string type;  ///< Ready for the name to follow: "float *" or "int32_t ".
    std::string name;
    uint32_t slot = kNoSlot;
  };
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  /// By default a `for`.
  virtual void print_loop(const Op& loop, const Body& body);
  /// Any kind that the languages do not share. It must bind a result, or refuse.
  virtual void print_special(const Op& op) = 0;
  /// Declares arrays at the start of a function or of a loop's body.
  virtual void declare(const std::vector<const Binding*>& arrays) = 0;
  /// The index of the element at which the binding's pointer or array starts, if that is not 0.
  virtual std::string origin(const Binding& /*binding*/) const { return ""; }
  /// Sees each op before it is printed.
  virtual void inspect(const Op& /*op*/) {}

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_.append(2 * indent_, ' ');
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
    text_ += '\n';
  }
  /// `head {`, the contents in a scope of their own, and `}`.
  void block(std::string_view head, const std::function<void()>& contents);
  /// Adds text to the file, above the function that is being printed.
  void at_file_scope(const std::function<void()>& contents);
  /// The entry point: names the parameters, which `pointer` follows each type with.
  void print_entry(std::string_view head, std::string_view pointer);
  /// A loop's own arrays and its ops, with `counter` as its variable.
  void print_iteration(const Op& loop, const Body& body, const std::string& counter);
  std::string finish(std::string_view comment) const;

  [[noreturn]] void refuse(const Op& op, std::string_view reason) const;

  /// The value of an operand. Call it once for each, before printing the op's statement.
  Expression take(Id id);
  /// Of a value that is a literal or has a variable.
  const std::string& text_of(Id id) const { return values_[id].expression.text; }
  /// Changes how a value is printed, and gives the old way.
  Expression respell(Id id, Expression expression) {
    return std::exchange(values_[id].expression, std::move(expression));
  }
  /// Gives the op's result a variable.
  const std::string& bind(const Op& op, std::string_view value, bool constant = true);
  /// `name[index]`
  std::string element(uint32_t slot, Id index);
  std::optional<uint32_t> literal_bits(Id id) const;
  /// Puts the loads that are waiting for their user into variables, as memory is about to change.
  void settle();

  const Binding& binding(uint32_t slot) const { return kernel_.bindings[facts_.bindings.at(slot)]; }
  Type type_of(Id id) const { return facts_.types[id]; }
  const std::string& name_of(const Binding& array) const { return array_names_.at(array.slot); }
  const std::string& claim_name(const Binding& array);
  /// The pointers and values that a loop's body needs if it becomes a function.
  std::vector<Variable> captured(const Op& loop, const Captures& captures) const;
  Variable carrier_variable(std::string_view name) const;

  const kernel::Kernel& kernel_;
  Names names_;
  Speller speller_;

 private:
  struct Value {
    Expression expression;
    uint8_t uses = 0;      ///< 2 stands for any use that rules out printing it inside its user.
    bool waiting = false;  ///< It reads memory or a carrier, and has not been printed yet.
  };

  struct Carrier {
    std::string name;  ///< Empty when it is out of scope.
    Type type = Type::Void;
    size_t writes_left = 0;
    size_t indent = 0;
  };

  void count_uses(const Body& body, std::vector<const Body*>& homes);
  void print_table(const Binding& table);
  void print_function(const kernel::Function& function);
  void print_body(const Body& body);
  void print_op(const Op& op, const Body& body);
  void print_carrier(const Op& op);
  void print_branch(const Op& op, const Body& body);
  Expression compute(const Op& op);
  void define(const Op& op, Expression expression, bool reads_state);
  const std::string& assign(Id id, std::string_view wanted, std::string_view value, bool constant);

  Language language_;
  kernel::Verification facts_;
  std::vector<Value> values_;
  std::vector<Id> waiting_;
  std::unordered_map<Id, uint32_t> literals_;
  std::unordered_map<uint32_t, std::string> array_names_;
  std::unordered_map<std::string_view, std::vector<const Binding*>> arrays_by_loop_;
  std::unordered_map<std::string_view, std::string> function_names_;
  std::unordered_map<std::string_view, Carrier> carriers_;
  std::vector<Carrier*> carriers_in_scope_;
  std::vector<std::pair<std::string_view, std::string>> counters_;
  std::string file_;
  std::string text_;
  size_t indent_ = 0;
};

}  // namespace uir::emit
