#include "kernel/text.hpp"

#include <fmt/format.h>

#include <type_traits>

#include "kernel/contract.hpp"
#include "kernel/names.hpp"
#include "kernel/verify.hpp"

namespace uir::kernel {
namespace {

class Listing {
 public:
  explicit Listing(const Kernel& kernel) : kernel_(kernel), facts_(require_valid(kernel)) {}

  std::string print() && {
    write("kernel {} workgroup [{}]\n", kernel_.id, fmt::join(kernel_.workgroup_size, " "));
    for (const Binding& binding : kernel_.bindings) print(binding);
    for (const Function& function : kernel_.functions) print(function);
    write("\nbody {{\n");
    print(kernel_.body, 1);
    write("}}\n");
    return std::move(text_);
  }

 private:
  template <class... Args>
  void write(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
  }

  void print(const Binding& binding) {
    write("binding @{}: {}[{}] slot={} {} {}", binding.name, name_of(binding.element_type),
          binding.element_count ? fmt::to_string(*binding.element_count) : "", binding.slot,
          name_of(binding.memory_class), name_of(binding.visibility));
    if (binding.is_internal() && binding.zeroed) write(" zeroed");
    if (!binding.private_to.empty()) write(" private_to={}", binding.private_to);
    for (const auto& [loop, size] : binding.slices) write(" slice({})={}", loop, size);
    if (binding.embedded) {
      for (const uint32_t bits : binding.data)
        write(" {}", to_text(Literal{binding.element_type, bits}));
    }
    write("\n");
  }

  void print(const Function& function) {
    write("\nfunction {}(", function.name);
    for (const char* separator = ""; const Parameter& parameter : function.parameters) {
      write("{}%{}: {}", std::exchange(separator, ", "), parameter.id, name_of(parameter.type));
    }
    write(") {{\n");
    print(function.body, 1);
    write("  gives {}\n}}\n", value(function.result));
  }

  void print(const Body& body, size_t depth) {
    for (const Op& op : body.ops) {
      if (op.kind == Kind::Literal) {
        literals_[op.result] = to_text(body.literals[op.operands[0]]);
        continue;
      }
      text_.append(2 * depth, ' ');
      print_head(op);
      for_each_operand(op, kChild, [&](uint32_t child) {
        write(" {{\n");
        print(body.child_bodies[child], depth + 1);
        write("{:{}}}}", "", 2 * depth);
      });
      write("{}{}\n", op.label.empty() ? "" : "  # ", op.label);
    }
  }

  void print_head(const Op& op) {
    const Contract rules = contract(op);
    if (rules.results > 0) {
      write("%{}", op.result);
      if (rules.results > 1) write("..%{}", op.result + rules.results - 1);
      write(": {} = ", name_of(facts_.types[op.result]));
    }
    write("{}", title_of(op));
    for (size_t k = 0; k < op.operands.size(); ++k) {
      const uint32_t operand = op.operands[k];
      if (rules.role(k) == kValue) write(" {}", value(operand));
      if (rules.role(k) == kSlot) write(" @{}", kernel_.bindings[facts_.bindings.at(operand)].name);
      if (rules.role(k) == kNumber) write(" {}", operand);
    }
    for_each_field(op, [&]<class Field>(std::string_view key, const Field& field) {
      if constexpr (std::is_enum_v<Field>) {
        write(" {}={}", key, name_of(field));
      } else {
        write(" {}={}", key, field);
      }
    });
    if (op.in_range) write(" in_range");
  }

  std::string value(Id id) const {
    const auto literal = literals_.find(id);
    return literal == literals_.end() ? fmt::format("%{}", id) : literal->second;
  }

  const Kernel& kernel_;
  Verification facts_;
  std::unordered_map<Id, std::string> literals_;
  std::string text_;
};

}  // namespace

std::string to_text(const Kernel& kernel) { return Listing(kernel).print(); }

}  // namespace uir::kernel
