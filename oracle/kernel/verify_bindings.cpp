#include <algorithm>
#include <unordered_set>

#include "kernel/verifier.hpp"

namespace uir::kernel {

void Verifier::check_bindings() {
  if (std::ranges::count(kernel_.workgroup_size, 0U) > 0) {
    report("dispatch-zero-dim", "the workgroup size has a zero");
  }
  std::unordered_set<std::string_view> loops;
  for_each_op(kernel_.body, [&](const Op& op, const Body&) {
    if (op.kind == Kind::StructuredForLoop) loops.insert(op.name);
  });
  for (size_t k = 0; k < kernel_.bindings.size(); ++k) {
    const Binding& binding = kernel_.bindings[k];
    const auto demand = [&](bool holds, const char* code, std::string_view complaint) {
      if (!holds) report(code, "binding '{}' at slot {} {}", binding.name, binding.slot, complaint);
    };
    demand(result_.bindings.emplace(binding.slot, k).second, "duplicate-binding-slot",
           "has the slot of an earlier binding");
    demand(binding.element_type != Type::Void, "binding-type", "has no element type");
    demand(binding.data.empty() || binding.element_count == binding.data.size(), "binding-data",
           "has data of another length than its element count");
    demand(binding.element_count != 0U, "binding-size", "has no elements");
    demand(!binding.embedded ||
               (binding.memory_class == MemoryClass::Constant && !binding.data.empty()),
           "binding-data", "is embedded, so it must be Constant and have data");
    if (binding.is_internal()) {
      demand(binding.slot >= kFirstInternalSlot, "workgroup-binding-in-host-range",
             "is Shared or Scratch, so its slot must be at least 16777216");
      demand(binding.element_count.has_value(), "binding-size",
             "is Shared or Scratch, so it needs an element count");
      demand(binding.data.empty(), "binding-data", "is Shared or Scratch, so it takes no data");
    } else {
      demand(binding.slot < kFirstInternalSlot, "host-binding-in-workgroup-range",
             "comes from the host, so its slot must be below 16777216");
    }
    demand(
        binding.private_to.empty() || (binding.is_internal() && loops.contains(binding.private_to)),
        "binding-scope",
        "is private to a loop, so it must be Shared or Scratch and the loop must exist");
  }
}

}  // namespace uir::kernel
