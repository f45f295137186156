#include "kernel/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/undecided.hpp"
#include "kernel/arithmetic.hpp"
#include "kernel/contract.hpp"
#include "kernel/names.hpp"
#include "kernel/verify_bindings.hpp"

namespace uir::kernel {
namespace {

/// Thrown to give up on one op. Its result then has no type, which silences the op's users.
struct Abandoned {};

class Verifier {
 public:
  explicit Verifier(const Kernel& kernel) : kernel_(kernel) {}

  Verification run() && {
    verify_bindings(kernel_, result_);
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

 private:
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

  void check_pairs(const Tags& these, const Tags& partners, std::string_view complaint) {
    for (const auto& [tag, place] : these) {
      place_ = place;
      if (!partners.contains(tag)) report("unpaired-tag", "{} '{}'", complaint, tag);
    }
  }

  void define(uint64_t id, Type type) {
    if (id >= id_limit_) return report("result-id-range", "result ids stop at {}", id_limit_ - 1);
    if (id >= states_.size()) states_.resize(id + 1), result_.types.resize(id + 1);
    if (states_[id] != State::Undefined) {
      return report("duplicate-result-id", "result {} is defined twice", id);
    }
    states_[id] = State::Visible;
    result_.types[id] = type;
    visible_.push_back(id);
  }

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

  void check_function(const Function& function) {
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
        report("dangling-result-ref", "the function does not define its result {}",
               function.result);
      }
    });
    if (!functions_.emplace(function.name, std::pair{&function, type}).second) {
      report("duplicate-function", "two functions have this name");
    }
  }

  void check_body(const Body& body) {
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

  /// The number and the roles of the operands, and the presence of a result.
  void check_shape(const Op& op, const Contract& rules, const Body& body,
                   const std::vector<bool>& invoked) {
    const size_t before = result_.problems.size();
    const std::string_view title = title_of(op);
    require(rules.variadic || op.operands.size() == rules.roles.size(), "operand-count",
            "{} takes {}, not {}", title, counted(rules.roles.size(), "operand"),
            op.operands.size());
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

  void check_children(const Op& op, const Body& body, std::vector<bool>& invoked) {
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

  Type type_of(const Op& op, size_t operand) const {
    const Type type = result_.types[op.operands[operand]];
    if (type == Type::Void) throw Abandoned{};
    return type;
  }

  Type expect(const Op& op, size_t operand, Type wanted) {
    const Type type = type_of(op, operand);
    require(type == wanted, "operand-type", "operand {} of {} is {}, but must be {}", operand,
            title_of(op), name_of(type), name_of(wanted));
    return type;
  }

  Type expect_integer(const Op& op, size_t operand) {
    const Type type = type_of(op, operand);
    require(type == Type::I32 || type == Type::U32, "operand-type",
            "operand {} of {} is {}, but must be I32 or U32", operand, title_of(op), name_of(type));
    return type;
  }

  Type accepted(const Op& op, Type operand, Type result) {
    require(result != Type::Void, "operand-type", "{} does not take {}", title_of(op),
            name_of(operand));
    return result;
  }

  enum Use : uint8_t { kRead = 1, kWrite = 2 };

  const Binding& binding(const Op& op, size_t operand, int uses) {
    const Binding& found = kernel_.bindings[result_.bindings.at(op.operands[operand])];
    require(!(uses & kRead) || found.visibility != Visibility::WriteOnly, "access-rights",
            "{} reads '{}', which is WriteOnly", title_of(op), found.name);
    const bool constant = load_kind(found.memory_class) == Kind::LoadConstant;
    require(!(uses & kWrite) || (found.visibility != Visibility::ReadOnly && !constant),
            "access-rights", "{} writes '{}', which can only be read", title_of(op), found.name);
    const auto is_owner = [&](const auto& loop) { return loop.first == found.private_to; };
    require(found.private_to.empty() || std::ranges::any_of(loops_, is_owner), "binding-scope",
            "'{}' is used outside the loop '{}' that it is private to", found.name,
            found.private_to);
    return found;
  }

  void expect_class(const Op& op, const Binding& found, bool fits) {
    require(fits, "memory-class", "{} cannot use '{}' here, as it is {} memory", title_of(op),
            found.name, name_of(found.memory_class));
  }

  Type check_access(const Op& op) {
    const bool stores = is_store(op.kind);
    const Binding& found = binding(op, 0, stores ? kWrite : kRead);
    expect_class(op, found, op.kind == (stores ? store_kind : load_kind)(found.memory_class));
    expect_integer(op, 1);
    return stores ? expect(op, 2, found.element_type) : found.element_type;
  }

  Type check_atomic(const Op& op) {
    const Type type = binding(op, 0, kRead | kWrite).element_type;
    accepted(op, type, result_type(BinOp::BitOr, type));
    expect_integer(op, 1);
    for (size_t k = 2; k < op.operands.size(); ++k) expect(op, k, type);
    return type;
  }

  void check_copy(const Op& op) {
    const Binding& from = binding(op, 0, kRead);
    const Binding& to = binding(op, 1, kWrite);
    const Binding& inner = op.kind == Kind::AsyncLoad ? to : from;
    const Binding& outer = op.kind == Kind::AsyncLoad ? from : to;
    expect_class(op, inner, inner.memory_class == MemoryClass::Shared);
    expect_class(op, outer, !outer.is_internal());
    require(from.element_type == to.element_type, "operand-type",
            "{} copies {} elements to {} ones", title_of(op), name_of(from.element_type),
            name_of(to.element_type));
    expect_integer(op, 2), expect_integer(op, 3);
  }

  Type check_mma(const Op& op) {
    const Mma& mma = op.mma;
    if (mma.shape == MmaShape::M16N16K16) {
      require(mma == Mma{}, "mma-variant", "M16N16K16 takes RowMajor I8 tiles, and adds to I32");
      for (size_t k = 0; k < 9; k += 3) {
        const Binding& tile = binding(op, k, k == 0 ? kRead | kWrite : kRead);
        require(tile.element_type == (k == 0 ? Type::I32 : Type::I8), "operand-type",
                "MatrixMma adds I8 tiles to an I32 tile, but '{}' holds {}", tile.name,
                name_of(tile.element_type));
        expect_integer(op, k + 1);
      }
      return Type::Void;
    }
    const bool halves = mma.a_type == MmaElement::F16 || mma.a_type == MmaElement::BF16;
    require(halves && mma == Mma{mma.shape, MmaLayout::RowMajor, MmaLayout::ColMajor, mma.a_type,
                                 mma.a_type, MmaElement::F32},
            "mma-variant",
            "M16N8K16 takes RowMajor A and ColMajor B, both F16 or both BF16, and adds to F32");
    for (size_t k = 0; k < 10; ++k) expect(op, k, k < 6 ? Type::U32 : Type::F32);
    return Type::F32;
  }

  Type check_call(const Op& op) {
    const auto found = functions_.find(op.name);
    require(found != functions_.end(), "unknown-callee",
            "no function '{}' is defined before this call", op.name);
    const auto& [function, type] = found->second;
    require(op.operands.size() == function->parameters.size(), "operand-count",
            "'{}' takes {}, not {}", op.name, counted(function->parameters.size(), "operand"),
            op.operands.size());
    for (size_t k = 0; k < op.operands.size(); ++k) expect(op, k, function->parameters[k].type);
    return type;
  }

  Type check_carrier(const Op& op) {
    if (op.kind == Kind::LoopCarrierInit && !carriers_.contains(op.name)) {
      carrier_order_.push_back(op.name);
      return carriers_[op.name] = result_.types[op.operands[0]];
    }
    const auto found = carriers_.find(op.name);
    require(found != carriers_.end(), "unpaired-carrier", "no LoopCarrierInit of '{}' is in scope",
            op.name);
    if (op.kind == Kind::LoopCarrier || found->second == Type::Void) return found->second;
    return expect(op, 0, found->second);
  }

  Type check_loop_index(const Op& op) {
    const auto loop = std::find_if(loops_.rbegin(), loops_.rend(),
                                   [&](const auto& open) { return open.first == op.name; });
    require(loop != loops_.rend(), "unpaired-loop-index", "no loop around this op counts '{}'",
            op.name);
    return loop->second;
  }

  void check_dispatch(const Op& op) {
    const Binding& counts = binding(op, 0, kRead);
    expect_class(op, counts, !counts.is_internal());
    require(counts.element_type == Type::U32, "operand-type", "the counts in '{}' must be U32",
            counts.name);
    require(loops_.empty() && branches_ == 0 && !std::exchange(dispatches_, true),
            "indirect-dispatch",
            "a kernel has at most one IndirectDispatch, outside every loop and branch");
  }

  /// The type of the op's result, if it has one.
  Type check_types(const Op& op, const Body& body) {
    using enum Kind;
    switch (op.kind) {
      case Literal: return body.literals[op.operands[0]].type;
      case Copy: return type_of(op, 0);
      case LocalInvocationId:
      case GlobalInvocationId:
      case WorkgroupId:
        require(op.operands[0] <= 2, "axis-range", "the axis is 0, 1 or 2, not {}", op.operands[0]);
        return Type::U32;
      case SubgroupLocalId:
      case SubgroupSize: return Type::U32;
      case BufferLength: return binding(op, 0, 0), Type::U32;
      case LoopIndex: return check_loop_index(op);
      case LoopCarrierInit:
      case LoopCarrier:
      case LoopCarrierEnd: return check_carrier(op);
      case LoadGlobal:
      case LoadShared:
      case LoadConstant:
      case StoreGlobal:
      case StoreShared: return check_access(op);
      case BinOpKind:
        return accepted(op, type_of(op, 0), result_type(op.bin_op, expect(op, 1, type_of(op, 0))));
      case UnOpKind: return accepted(op, type_of(op, 0), result_type(op.un_op, type_of(op, 0)));
      case Fma: return expect(op, 0, Type::F32), expect(op, 1, Type::F32), expect(op, 2, Type::F32);
      case MatrixMma: return check_mma(op);
      case Select: return expect(op, 0, Type::Bool), expect(op, 2, type_of(op, 1));
      case Cast:
        require(op.target != Type::Void && (type_of(op, 0) != Type::F32 || op.target != Type::I8),
                "operand-type", "there is no Cast from {} to {}", name_of(type_of(op, 0)),
                name_of(op.target));
        return op.target;
      case Atomic: return check_atomic(op);
      case SubgroupBallot: return expect(op, 0, Type::Bool), Type::U32;
      case SubgroupShuffle:
      case SubgroupBroadcast: return expect_integer(op, 1), type_of(op, 0);
      case SubgroupReduce:
        return accepted(op, type_of(op, 0), result_type(bin_op_of(op.reduce_op), type_of(op, 0)));
      case StructuredIfThen:
      case StructuredIfThenElse: return expect(op, 0, Type::Bool);
      case StructuredForLoop: return expect(op, 1, expect_integer(op, 0));
      case AsyncLoad:
      case AsyncStore: copies_.emplace(op.name, place_), check_copy(op); break;
      case AsyncWait: waits_.emplace(op.name, place_); break;
      case Trap: return traps_.emplace(op.name, place_), expect_integer(op, 0);
      case Resume: resumes_.emplace(op.name, place_); break;
      case IndirectDispatch: check_dispatch(op); break;
      case Call: return check_call(op);
      case OpaqueExpr:
      case OpaqueNode: report("unknown-extension", "the extension '{}' is unknown", op.name); break;
      case StructuredBlock:
      case Region:
      case Return:
      case Barrier: break;
    }
    return Type::Void;
  }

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

}  // namespace

Verification verify(const Kernel& kernel) { return Verifier(kernel).run(); }

Verification require_valid(const Kernel& kernel) {
  Verification result = verify(kernel);
  if (!result.problems.empty()) {
    throw Undecided("the kernel does not verify: {}", to_text(result.problems.front()));
  }
  return result;
}

}  // namespace uir::kernel
