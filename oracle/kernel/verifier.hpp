#pragma once

#include <fmt/format.h>

#include <map>

#include "kernel/contract.hpp"
#include "kernel/verify.hpp"

namespace uir::kernel {

/// What verify() is made of. verify.cpp has structure and scopes, verify_types.cpp each kind's
/// types and pairing, and verify_bindings.cpp the bindings.
class Verifier {
 public:
  explicit Verifier(const Kernel& kernel) : kernel_(kernel) {}

  Verification run() &&;

 private:
  /// Thrown to give up on one op. Its result then has no type, which silences the op's users.
  struct Abandoned {};
  enum class State : uint8_t { Undefined, Visible, OutOfScope };
  using Tags = std::map<std::string, Place>;

  template <class... Args>
  void report(const char* code, fmt::format_string<Args...> format, Args&&... args) {
    result_.problems.push_back({code, place_, fmt::format(format, std::forward<Args>(args)...)});
  }

  template <class... Args>
  void require(bool holds, const char* code, fmt::format_string<Args...> format, Args&&... args) {
    if (holds) return;
    report(code, format, std::forward<Args>(args)...);
    throw Abandoned{};
  }

  void check_bindings();
  void check_pairs(const Tags& these, const Tags& partners, std::string_view complaint);
  void define(uint64_t id, Type type);

  State state_of(Id id) const { return id < states_.size() ? states_[id] : State::Undefined; }

  /// Runs `check`, then hides the results and carriers that it defined.
  template <class Check>
  void scoped(Check check) {
    const size_t results = visible_.size();
    const size_t carriers = carrier_order_.size();
    check();
    for (; visible_.size() > results; visible_.pop_back()) {
      states_[visible_.back()] = State::OutOfScope;
    }
    for (; carrier_order_.size() > carriers; carrier_order_.pop_back()) {
      carriers_.erase(carrier_order_.back());
    }
  }

  void check_function(const Function& function);
  void check_body(const Body& body);

  /// The number and the roles of the operands, and the presence of a result.
  void check_shape(const Op& op, const Contract& rules, const Body& body,
                   const std::vector<bool>& invoked);
  void check_children(const Op& op, const Body& body, std::vector<bool>& invoked);
  Type type_of(const Op& op, size_t operand) const;
  Type expect(const Op& op, size_t operand, Type wanted);
  Type expect_integer(const Op& op, size_t operand);
  Type accepted(const Op& op, Type operand, Type result);

  enum Use : uint8_t { kRead = 1, kWrite = 2 };

  const Binding& binding(const Op& op, size_t operand, int uses);
  void expect_class(const Op& op, const Binding& found, bool fits);
  Type check_access(const Op& op);
  Type check_atomic(const Op& op);
  void check_copy(const Op& op);
  Type check_mma(const Op& op);
  Type check_call(const Op& op);
  Type check_carrier(const Op& op);
  Type check_loop_index(const Op& op);
  void check_dispatch(const Op& op);

  /// The type of the op's result, if it has one.
  Type check_types(const Op& op, const Body& body);

  const Kernel& kernel_;
  Verification result_;
  Place place_;
  size_t id_limit_ = 0;  ///< Tables are indexed by id, so ids may be sparse but not astronomical.
  std::vector<State> states_;
  std::vector<Id> visible_;
  std::unordered_map<std::string_view, Type> carriers_;
  std::vector<std::string_view> carrier_order_;
  std::vector<std::pair<std::string_view, Type>> loops_;
  std::unordered_map<std::string_view, std::pair<const Function*, Type>> functions_;
  Tags copies_, waits_, traps_, resumes_;
  int branches_ = 0;
  bool in_function_ = false;
  bool dispatches_ = false;
};

}  // namespace uir::kernel
