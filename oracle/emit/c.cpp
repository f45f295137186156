#include "base/undecided.hpp"
#include "emit/emit.hpp"
#include "emit/nests.hpp"
#include "kernel/contract.hpp"

namespace uir {
namespace emit {
namespace {

/// Past these, in bytes, an array of the kernel function is static.
constexpr uint64_t kLargestOnStack = 16 << 10;
constexpr uint64_t kMostOnStack = 128 << 10;
/// A loop with more private memory than this runs on one thread, where that memory can be static.
constexpr uint64_t kMostOnThreadStack = 512 << 10;

constexpr std::string_view kTileProduct =
    R"(void $(int32_t *c, int32_t ldc, const int8_t *a, int32_t lda, const int8_t *b, int32_t ldb) {
  for (int32_t i = 0; i < 16; i++)
    for (int32_t k = 0; k < 16; k++)
      for (int32_t j = 0; j < 16; j++)
        c[i * ldc + j] = (int32_t)((uint32_t)c[i * ldc + j] + (uint32_t)(a[i * lda + k] * b[k * ldb + j]));
})";

uint64_t bytes_of(const Binding& array) {
  return uint64_t{array.element_count.value_or(0)} * size_of(array.element_type);
}

class CPrinter final : public NestPrinter {
 public:
  explicit CPrinter(const kernel::Kernel& kernel)
      : NestPrinter(kernel, {"C", "static ", "static "}) {}

  std::string print() && {
    if (kernel_.workgroup_size != std::array<uint32_t, 3>{1, 1, 1}) {
      throw Undecided("a workgroup of several invocations cannot be printed as C, which runs one");
    }
    print_entry("void kernel", "*restrict ");
    return finish("Rendered by uir-oracle. Build with -ffp-contract=off.");
  }

 private:
  void declare(const std::vector<const Binding*>& arrays) override {
    for (const Binding* array : arrays) {
      const uint64_t bytes = bytes_of(*array);
      const bool automatic =
          on_thread_ || (bytes <= kLargestOnStack && on_stack_ + bytes <= kMostOnStack);
      if (automatic && !on_thread_) on_stack_ += bytes;
      const std::string& name = claim_name(*array);
      line("{}{} {}[{}]{};", automatic ? "" : "static ", c_type(array->element_type), name,
           *array->element_count, automatic && array->zeroed ? " = {0}" : "");
      if (automatic || !array->zeroed) continue;
      speller_.include("string.h");
      line("memset({0}, 0, sizeof {0});", name);
    }
  }

  void print_loop(const Op& loop, const Body& body) override {
    const bool parallel = loop.axis == kernel::Axis::Thread || loop.axis == kernel::Axis::Global;
    if (parallel && !on_thread_ && literal_bits(loop.operands[0]) == 0U &&
        type_of(loop.operands[0]) == Type::I32) {
      const Captures captures = find_captures(loop, body);
      if (captures.is_independent() && private_bytes(captures) <= kMostOnThreadStack) {
        return print_parallel(loop, body, captured(loop, captures));
      }
      line("// On one thread: the body cannot be a function with its memory on the stack.");
    }
    NestPrinter::print_loop(loop, body);
  }

  uint64_t private_bytes(const Captures& captures) const {
    uint64_t bytes = 0;
    for (const uint32_t slot : captures.slots) {
      if (!binding(slot).private_to.empty()) bytes += bytes_of(binding(slot));
    }
    return bytes;
  }

  void print_parallel(const Op& loop, const Body& body, const std::vector<Variable>& variables) {
    if (!std::exchange(declared_parallel_for_, true)) {
      at_file_scope([&] {
        line("void uir_parallel_for(int32_t n, void (*body)(int32_t, void *), void *ctx);");
      });
    }
    const std::string function = names_.global("body_" + loop.name);
    std::vector<std::string_view> arguments;
    at_file_scope([&] {
      names_.open_scope();
      const std::string counter = names_.local(loop.name);
      const std::string context = names_.local("context");
      if (!variables.empty()) {
        line("struct {} {{", function);
        for (const Variable& variable : variables) line("  {}{};", variable.type, variable.name);
        line("}};\n");
      }
      block(fmt::format("static void {}(int32_t {}, void *{})", function, counter, context), [&] {
        const std::string outer = names_.local("outer");
        if (!variables.empty()) line("const struct {} *{} = {};", function, outer, context);
        for (const auto& [type, name, slot] : variables) {
          line("{}{}{}{} = {}->{};", slot == kNoSlot ? "const " : "", type,
               slot == kNoSlot ? "" : "restrict ", name, outer, name);
          arguments.push_back(name);
        }
        on_thread_ = true;
        print_iteration(loop, body, counter);
        on_thread_ = false;
      });
      names_.close_scope();
    });
    const std::string count = take(loop.operands[1]).text;
    line("{}uir_parallel_for({}, {}, {});",
         literal_bits(loop.operands[1]) ? "" : fmt::format("if ({} > 0) ", count), count, function,
         variables.empty()
             ? "0"
             : fmt::format("&(struct {}){{{}}}", function, fmt::join(arguments, ", ")));
  }

  void print_special(const Op& op) override {
    const std::vector<uint32_t>& x = op.operands;
    if (op.kind == Kind::Barrier) return;  // One invocation runs the phases in turn.
    if (op.kind == Kind::Trap) return line("__builtin_trap();");
    if (op.kind != Kind::MatrixMma || op.mma.shape != kernel::MmaShape::M16N16K16) {
      refuse(op, "it needs a grid of invocations, a copy engine or a host, and C has none");
    }
    line("{}(&{}, {}, &{}, {}, &{}, {});", speller_.helper("mma_16x16", kTileProduct),
         element(x[0], x[1]), x[2], element(x[3], x[4]), x[5], element(x[6], x[7]), x[8]);
  }

  uint64_t on_stack_ = 0;
  bool on_thread_ = false;
  bool declared_parallel_for_ = false;
};

}  // namespace
}  // namespace emit

std::string emit_c(const kernel::Kernel& kernel) { return emit::CPrinter(kernel).print(); }

}  // namespace uir
