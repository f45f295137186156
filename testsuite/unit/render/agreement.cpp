#include "agreement.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "emit/render.hpp"
#include "emit/spelling.hpp"
#include "eval/eval.hpp"
#include "kernel/run.hpp"
#include "lower/lower.hpp"
#include "lower/scalar_ops.hpp"
#include "support/workspace.hpp"

namespace uir::test {
namespace {

void expect_final(const Program& program, const std::vector<Buffer>& actual) {
  const BuffersResult expected = final_buffers(program);
  ASSERT_EQ(expected.buffers.size(), actual.size());
  for (size_t n = 0; n < actual.size(); ++n) {
    const Buffer& wanted = expected.buffers[n];
    for (size_t k = 0; k < wanted.size(); ++k) {
      ASSERT_TRUE(same_bits(wanted.dtype, wanted.get(k), actual[n].get(k)))
          << "slot " << wanted.slot << " element " << k << " is "
          << literal_text(wanted.dtype, actual[n].get(k)) << ", not "
          << literal_text(wanted.dtype, wanted.get(k));
    }
  }
}

/// Reads the buffers, calls the kernel on a stack of 1 MB, and writes them back.
std::string main_for(const std::vector<Buffer>& buffers) {
  std::string declarations;
  std::string reads;
  std::string writes;
  std::vector<std::string> names;
  for (const Buffer& buffer : buffers) {
    const std::string& name = names.emplace_back(fmt::format("uir_b{}", buffer.slot));
    declarations += fmt::format("static {} {}[{}];\n",
                                emit::c_type(lowering::type_of(buffer.dtype)), name, buffer.size());
    reads += fmt::format("fread({0}, sizeof {0}, 1, stdin);\n", name);
    writes += fmt::format("fwrite({0}, sizeof {0}, 1, stdout);\n", name);
  }
  return fmt::format(
      "#include <stdio.h>\n"
      "void uir_parallel_for(int32_t n, void (*f)(int32_t, void *), void *c) {{ while (n--) f(n, "
      "c); }}\n"
      "{}int main(void) {{\n{}kernel({});\n{}}}\n",
      declarations, reads, fmt::join(names, ", "), writes);
}

}  // namespace

Program program_from(std::string text, Dialect dialect) {
  return load_program(Source("test.uir", std::move(text)), {dialect});
}

void expect_kernel_agrees(const Program& program, bool plain) {
  const kernel::RunResult result = kernel::run(lower(program, {plain, true}));
  ASSERT_TRUE(result.problems.empty()) << to_text(result.problems.front());
  std::vector<Buffer> buffers = program.initial_buffers();
  for (auto buffer = buffers.begin(); const auto& [slot, elements] : result.buffers) {
    for (size_t k = 0; k < elements.size(); ++k) buffer->set(k, elements[k]);
    ++buffer;
  }
  expect_final(program, buffers);
}

std::string expect_c_agrees(const Program& program) {
  std::string c = render_c(program);
  std::vector<Buffer> buffers = program.initial_buffers();
  std::string input;
  for (const Buffer& buffer : buffers)
    input.append(reinterpret_cast<const char*>(buffer.bytes.data()), buffer.bytes.size());
  const Workspace workspace;
  workspace.write("main.c", c + main_for(buffers));
  workspace.write("input", input);
  const ShellResult done = workspace.shell(
      "clang -std=c11 -pedantic-errors -ffp-contract=off -fsanitize=undefined "
      "-fsanitize-trap=undefined main.c"
      " && ulimit -s 1024 && ./a.out < input");
  EXPECT_EQ(done.exit, 0) << done.err << c;
  if (done.out.size() != input.size()) return c;
  for (size_t at = 0; Buffer & buffer : buffers) {
    std::memcpy(buffer.bytes.data(), &done.out[at], buffer.bytes.size());
    at += buffer.bytes.size();
  }
  expect_final(program, buffers);
  return c;
}

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

}  // namespace uir::test
