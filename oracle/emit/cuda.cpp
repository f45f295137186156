#include <algorithm>

#include "base/undecided.hpp"
#include "emit/emit.hpp"
#include "emit/grid.hpp"
#include "kernel/contract.hpp"

namespace uir {
namespace emit {
namespace {

using kernel::Axis;

std::optional<uint32_t> slice_for(const Binding& array, std::string_view loop) {
  const auto found = array.slices.find(loop);
  return found == array.slices.end() ? std::nullopt : std::optional(found->second);
}

/// Maps the axes of loops onto hardware: a host function launches each Global loop, on the device
/// that a Device loop picks, and Local and Warp loops become the block's threads.
class LaunchPrinter final : public GridPrinter {
 public:
  using GridPrinter::GridPrinter;

  std::string print_host() && {
    print_entry("void kernel", "*");
    return finish(kComment);
  }

 private:
  /// A loop that slices may be relative to.
  struct Spread {
    std::string_view loop;
    std::string counter;
  };

  void inspect(const Op& op) override {
    const std::string_view roles = contract(op).roles;
    const bool needs_device =
        (roles.starts_with('s') && op.kind != Kind::BufferLength) || op.kind == Kind::Barrier;
    if (needs_device && !launching_) refuse(op, "it lies outside every Global loop, on the host");
    if ((op.kind >= Kind::LocalInvocationId && op.kind <= Kind::SubgroupSize) ||
        (op.kind >= Kind::SubgroupBallot && op.kind <= Kind::SubgroupReduce)) {
      refuse(op, "a kernel with Global loops has one invocation of its own");
    }
  }

  void declare(const std::vector<const Binding*>& arrays) override {
    if (!launching_ && !arrays.empty()) {
      throw Undecided("'{}' cannot be printed as CUDA: it is not private to a Global loop",
                      arrays.front()->name);
    }
    GridPrinter::declare(arrays);
  }

  std::string origin(const Binding& array) const override {
    for (const Spread& spread : spreads_) {
      if (const auto size = slice_for(array, spread.loop)) {
        return fmt::format("{} * {}", spread.counter, *size);
      }
    }
    if (array.is_internal() && !array.slices.empty()) {
      throw Undecided(
          "'{}' cannot be printed as CUDA: it has slices, but is used outside their Local loops",
          array.name);
    }
    return "";
  }

  /// Shared memory of which each thread keeps to its own slice can live in registers.
  std::optional<uint32_t> elements_per_thread(const Binding& array) const override {
    if (array.slices.empty()) return GridPrinter::elements_per_thread(array);
    return std::ranges::max_element(array.slices, {},
                                    [](const auto& slice) { return slice.second; })
        ->second;
  }

  void print_loop(const Op& loop, const Body& body) override {
    if (loop.axis == Axis::Loop) return Printer::print_loop(loop, body);
    const bool phase = loop.axis == Axis::Local || loop.axis == Axis::Warp;
    const bool placed = loop.axis == Axis::Device ? !launching_ && spreads_.empty()
                                                  : phase == launching_ && !in_phase_;
    if (loop.axis == Axis::Thread || !placed)
      refuse(loop, "loops must nest as Device, Global, then Local or Warp");
    const std::optional<uint32_t> count = literal_bits(loop.operands[1]);
    if (literal_bits(loop.operands[0]) != 0U || static_cast<int32_t>(count.value_or(0)) <= 0) {
      refuse(loop, "a loop that hardware runs must count from 0 to a positive literal");
    }
    if (phase) return print_phase(loop, body, *count);
    if (loop.axis == Axis::Global) return print_launch(loop, body, *count);
    print_devices(loop, body, *count);
  }

  static uint32_t threads_of(const Op& phase, uint32_t count) {
    return phase.axis == Axis::Warp ? count * kernel::kSubgroupSize : count;
  }

  void print_phase(const Op& loop, const Body& body, uint32_t count) {
    if (threads_of(loop, count) != block_size_[0])
      refuse(loop, "the phases of a kernel must agree on a block size");
    block("", [&] {
      const std::string counter = names_.local(loop.name);
      line("const int32_t {} = threadIdx.x{};", counter, loop.axis == Axis::Warp ? " / 32" : "");
      spreads_.push_back({loop.axis == Axis::Local ? std::string_view(loop.name) : "", counter});
      in_phase_ = true;
      print_iteration(loop, body, counter);
      in_phase_ = false;
      spreads_.pop_back();
    });
  }

  /// From the first phase.
  uint32_t find_block_size(const Body& body) const {
    std::optional<uint32_t> size;
    for_each_op(body, [&](const Op& op, const Body&) {
      if (size || op.kind != Kind::StructuredForLoop ||
          (op.axis != Axis::Local && op.axis != Axis::Warp))
        return;
      size = threads_of(op, literal_bits(op.operands[1]).value_or(1));
    });
    return size.value_or(1);
  }

  void print_launch(const Op& loop, const Body& body, uint32_t blocks) {
    const Captures captures = find_captures(loop, body);
    if (!captures.is_independent())
      refuse(loop, "its body shares a carrier or a counter with the host");
    std::vector<Variable> variables = captured(loop, captures);
    if (!spreads_.empty() &&
        std::ranges::count(variables, spreads_.front().counter, &Variable::name) == 0) {
      variables.push_back({"int32_t ", spreads_.front().counter});
    }
    std::vector<std::string> parameters;
    std::string arguments;
    for (const auto& [type, name, slot] : variables) {
      parameters.push_back(type + name);
      const auto copies = copies_.find(slot);
      arguments += ", " + (copies == copies_.end()
                               ? name
                               : fmt::format("{}[{}]", copies->second, spreads_.front().counter));
    }
    block_size_ = {find_block_size(body), 1, 1};
    const std::string function = names_.global("kernel_" + loop.name);
    at_file_scope([&] {
      block(fmt::format("__global__ void {}({})", function, fmt::join(parameters, ", ")), [&] {
        const std::string counter = names_.local(loop.name);
        line("const int32_t {} = blockIdx.x;", counter);
        launching_ = true;
        print_iteration(loop, body, counter);
        launching_ = false;
      });
    });
    line("UIR_LAUNCH({}, {}, {}{});", function, blocks, block_size_[0], arguments);
  }

  /// Sends each device its data and starts its kernels, and only then waits for any of them.
  void print_devices(const Op& loop, const Body& body, uint32_t devices) {
    const Captures captures = find_captures(loop, body);
    std::vector<const Binding*> buffers;
    for (const uint32_t slot : captures.slots) {
      if (!binding(slot).is_parameter()) continue;
      buffers.push_back(&binding(slot));
      if (!binding(slot).element_count ||
          (captures.written_slots.contains(slot) && !slice_for(binding(slot), loop.name))) {
        refuse(loop, "each buffer of a Device loop needs a size, and a slice if it is written");
      }
    }
    const auto bytes = [&](const Binding& array) {
      const uint64_t elements =
          slice_for(array, loop.name).value_or(array.element_count.value_or(0));
      return elements * size_of(array.element_type);
    };
    const auto home = [&](const Binding& array) {
      const std::string first = origin(array);
      return first.empty() ? name_of(array) : fmt::format("{} + {}", name_of(array), first);
    };
    block("", [&] {
      for (const Binding* array : buffers) {
        copies_[array->slot] = names_.local(array->name + "_on");
        line("{} *{}[{}];", c_type(array->element_type), copies_[array->slot], devices);
      }
      const std::string d = names_.local(loop.name);
      const std::string each_device =
          fmt::format("for (int32_t {0} = 0; {0} < {1}; {0}++)", d, devices);
      spreads_.push_back({loop.name, d});
      line("UIR_SYNC();");
      block(each_device, [&] {
        for (const Binding* array : buffers) {
          const std::string& copies = copies_[array->slot];
          line("{0}[{1}] = ({2} *)UIR_ALLOC({1}, {3});", copies, d, c_type(array->element_type),
               bytes(*array));
          line("UIR_COPY({1}, {0}[{1}], 0, {2}, {3});", copies, d, home(*array), bytes(*array));
        }
        line("UIR_DEVICE({});", d);
        print_iteration(loop, body, d);
      });
      block(each_device, [&] {
        line("UIR_DEVICE({});", d);
        line("UIR_SYNC();");
        for (const Binding* array : buffers) {
          const std::string& copies = copies_[array->slot];
          if (captures.written_slots.contains(array->slot))
            line("UIR_COPY(0, {2}, {1}, {0}[{1}], {3});", copies, d, home(*array), bytes(*array));
          line("UIR_FREE({1}, {0}[{1}]);", copies, d);
        }
      });
      line("UIR_DEVICE(0);");
      spreads_.pop_back();
      copies_.clear();
    });
  }

  std::vector<Spread> spreads_;
  /// In a Device loop: by slot, the array of each device's pointer.
  std::unordered_map<uint32_t, std::string> copies_;
  bool launching_ = false;
  bool in_phase_ = false;
};

}  // namespace
}  // namespace emit

std::string emit_cuda(const kernel::Kernel& kernel) {
  bool launches = kernel.body.ops.empty();
  for_each_op(kernel.body, [&](const kernel::Op& op, const kernel::Body&) {
    launches |= op.kind == kernel::Kind::StructuredForLoop && op.axis == kernel::Axis::Global;
  });
  return launches ? emit::LaunchPrinter(kernel).print_host()
                  : emit::GridPrinter(kernel).print_grid();
}

}  // namespace uir
