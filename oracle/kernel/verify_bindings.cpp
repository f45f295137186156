#include "kernel/verify_bindings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace uir::kernel {

void verify_bindings(const Kernel& kernel, Verification& result) {
  if (std::ranges::count(kernel.workgroup_size, 0U) > 0) {
    result.problems.push_back({"dispatch-zero-dim", {}, "the workgroup size has a zero"});
  }
  std::unordered_set<std::string_view> loops;
  for_each_op(kernel.body, [&](const Op& op, const Body&) {
    if (op.kind == Kind::StructuredForLoop) loops.insert(op.name);
  });
  for (size_t k = 0; k < kernel.bindings.size(); ++k) {
    const Binding& binding = kernel.bindings[k];
    const auto require = [&](bool holds, const char* code, std::string_view complaint) {
      if (holds) return;
      result.problems.push_back(
          {code,
           {},
           fmt::format("binding '{}' at slot {} {}", binding.name, binding.slot, complaint)});
    };
    require(result.bindings.emplace(binding.slot, k).second, "duplicate-binding-slot",
            "has the slot of an earlier binding");
    require(binding.element_type != Type::Void, "binding-type", "has no element type");
    require(binding.data.empty() || binding.element_count == binding.data.size(), "binding-data",
            "has data of another length than its element count");
    require(binding.element_count != 0U, "binding-size", "has no elements");
    require(!binding.embedded ||
                (binding.memory_class == MemoryClass::Constant && !binding.data.empty()),
            "binding-data", "is embedded, so it must be Constant and have data");
    if (binding.is_internal()) {
      require(binding.slot >= kFirstInternalSlot, "workgroup-binding-in-host-range",
              "is Shared or Scratch, so its slot must be at least 16777216");
      require(binding.element_count.has_value(), "binding-size",
              "is Shared or Scratch, so it needs an element count");
      require(binding.data.empty(), "binding-data", "is Shared or Scratch, so it takes no data");
    } else {
      require(binding.slot < kFirstInternalSlot, "host-binding-in-workgroup-range",
              "comes from the host, so its slot must be below 16777216");
    }
    require(
        binding.private_to.empty() || (binding.is_internal() && loops.contains(binding.private_to)),
        "binding-scope",
        "is private to a loop, so it must be Shared or Scratch and the loop must exist");
  }
}

}  // namespace uir::kernel
