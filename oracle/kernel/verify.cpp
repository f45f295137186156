#include "kernel/verify.hpp"

#include "base/text.hpp"
#include "base/undecided.hpp"
#include "kernel/names.hpp"
#include "kernel/verifier.hpp"

namespace uir::kernel {

Verification Verifier::run() && {
  check_bindings();
  size_t ops = 0;
  const auto count = [&](const Op&, const Body&) { ++ops; };
  for_each_op(kernel_.body, count);
  for (const Function& function : kernel_.functions) for_each_op(function.body, count);
  id_limit_ = 4 * ops + (size_t{1} << 24);
  for (const Function& function : kernel_.functions) check_function(function);
  place_ = {};
  check_body(kernel_.body);
  check_pairs(waits_, copies_, "no AsyncLoad or AsyncStore has the tag");
  check_pairs(copies_, waits_, "no AsyncWait has the tag");
  check_pairs(resumes_, traps_, "no Trap has the tag");
  return std::move(result_);
}

void Verifier::check_pairs(const Tags& these, const Tags& partners, std::string_view complaint) {
  for (const auto& [tag, place] : these) {
    place_ = place;
    if (!partners.contains(tag)) report("unpaired-tag", "{} '{}'", complaint, tag);
  }
}

void Verifier::define(uint64_t id, Type type) {
  if (id >= id_limit_) return report("result-id-range", "result ids stop at {}", id_limit_ - 1);
  if (id >= states_.size()) states_.resize(id + 1), result_.types.resize(id + 1);
  if (states_[id] != State::Undefined) {
    return report("duplicate-result-id", "result {} is defined twice", id);
  }
  states_[id] = State::Visible;
  result_.types[id] = type;
  visible_.push_back(id);
}

void Verifier::check_function(const Function& function) {
  place_ = {function.name};
  Type type = Type::Void;
  scoped([&] {
    for (const Parameter& parameter : function.parameters) define(parameter.id, parameter.type);
    in_function_ = true;
    check_body(function.body);
    in_function_ = false;
    place_.op_index.reset();
    if (state_of(function.result) == State::Visible) {
      type = result_.types[function.result];
    } else {
      report("dangling-result-ref", "the function does not define its result {}", function.result);
    }
  });
  if (!functions_.emplace(function.name, std::pair{&function, type}).second) {
    report("duplicate-function", "two functions have this name");
  }
}

void Verifier::check_body(const Body& body) {
  std::vector<bool> invoked(body.child_bodies.size());
  for (uint32_t k = 0; k < body.ops.size(); ++k) {
    const Op& op = body.ops[k];
    const Contract rules = contract(op);
    place_.op_index = k;
    Type type = Type::Void;
    try {
      check_shape(op, rules, body, invoked);
      type = check_types(op, body);
    } catch (const Abandoned&) {
      type = Type::Void;
    }
    if (rules.variadic || op.operands.size() == rules.roles.size())
      check_children(op, body, invoked);
    place_.op_index = k;
    for (uint64_t n = 0; n < rules.results && op.result != kNoResult; ++n)
      define(op.result + n, type);
  }
  place_.op_index.reset();
  for (size_t child = 0; child < invoked.size(); ++child) {
    if (!invoked[child] && !body.child_bodies[child].ops.empty()) {
      report("child-body-unused", "no op runs child body {}", child);
    }
  }
}

void Verifier::check_shape(const Op& op, const Contract& rules, const Body& body,
                           const std::vector<bool>& invoked) {
  const size_t before = result_.problems.size();
  const std::string_view title = title_of(op);
  require(rules.variadic || op.operands.size() == rules.roles.size(), "operand-count",
          "{} takes {}, not {}", title, counted(rules.roles.size(), "operand"), op.operands.size());
  if ((rules.results > 0) != (op.result != kNoResult)) {
    report("result-presence", "{} {}", title, rules.results ? "needs a result" : "has no result");
  }
  for (size_t k = 0; k < op.operands.size(); ++k) {
    const uint32_t operand = op.operands[k];
    const Role role = rules.role(k);
    if (role == kValue && state_of(operand) != State::Visible) {
      report("dangling-result-ref", "operand {} is result {}, which {}", k, operand,
             state_of(operand) == State::Undefined ? "no earlier op defines"
                                                   : "belongs to a body that has ended");
    } else if (role == kSlot && !result_.bindings.contains(operand)) {
      report("unknown-slot", "no binding has slot {}", operand);
    } else if (role == kLiteral && operand >= body.literals.size()) {
      report("literal-pool-out-of-range", "the body has {}, so none has index {}",
             counted(body.literals.size(), "literal"), operand);
    } else if (role == kChild && operand >= invoked.size()) {
      report("child-body-out-of-range", "the body has no child body {}", operand);
    }
  }
  const bool arithmetic = rules.pure && !rules.roles.starts_with('s') && rules.roles != "n" &&
                          (rules.variadic || !rules.roles.empty());
  require(arithmetic || !in_function_, "function-body", "a function cannot hold {}", title);
  if (result_.problems.size() > before) throw Abandoned{};
}

void Verifier::check_children(const Op& op, const Body& body, std::vector<bool>& invoked) {
  const Place here = place_;
  for_each_operand(op, kChild, [&](uint32_t child) {
    if (child >= invoked.size()) return;
    if (invoked[child]) return report("child-body-reused", "child body {} is run twice", child);
    invoked[child] = true;
    place_.body_path.push_back(child);
    const auto check = [&] { check_body(body.child_bodies[child]); };
    if (op.kind == Kind::StructuredForLoop) {
      const Id from = op.operands[0];
      loops_.emplace_back(op.name,
                          state_of(from) == State::Visible ? result_.types[from] : Type::Void);
      scoped(check);
      loops_.pop_back();
    } else if (op.kind == Kind::StructuredBlock || op.kind == Kind::Region) {
      check();
    } else {
      ++branches_, scoped(check), --branches_;
    }
    place_ = here;
  });
}

Verification verify(const Kernel& kernel) { return Verifier(kernel).run(); }

Verification require_valid(const Kernel& kernel) {
  Verification result = verify(kernel);
  if (!result.problems.empty()) {
    throw Undecided("the kernel does not verify: {}", to_text(result.problems.front()));
  }
  return result;
}

}  // namespace uir::kernel
