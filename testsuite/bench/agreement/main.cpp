// Holds our C against the evaluator on many generated programs, of both dialects in turn. A hundred
// kernels share each run of clang, which makes this several times faster than `fuzz`.
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "base/files.hpp"
#include "command_line/command_line.hpp"
#include "emit/render.hpp"
#include "eval/eval.hpp"
#include "fuzz/generate.hpp"
#include "report/excerpts.hpp"
#include "sandbox/process.hpp"
#include "sandbox/temp_folder.hpp"
#include "suite/ruling.hpp"

namespace uir {
namespace {

constexpr size_t kBatch = 100;

/// The program's C with its functions renamed, and `call_N(void **buffers)` to run it.
std::string renamed_kernel(const Program& program, size_t number) {
  const std::string c = render_c(program);
  std::set<std::string_view> functions{"kernel"};
  for (std::string_view rest = c; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (!line.starts_with("static ") && !line.starts_with("__attribute__")) continue;
    const std::string_view head = line.substr(0, line.find_first_of("([", line.find("static ")));
    functions.insert(head.substr(head.find_last_of(" *") + 1));
  }
  std::string before;
  std::string after;
  for (const std::string_view name : functions) {
    before += fmt::format("#define {0} k{1}_{0}\n", name, number);
    after += fmt::format("#undef {}\n", name);
  }
  std::vector<std::string> arguments(program.initial_buffers().size());
  for (size_t k = 0; k < arguments.size(); ++k) arguments[k] = fmt::format("buffers[{}]", k);
  return fmt::format("{0}{1}{2}void call_{3}(void **buffers) {{ k{3}_kernel({4}); }}\n", before, c,
                     after, number, fmt::join(arguments, ", "));
}

bool agrees(const Program& program, void (*call)(void**)) {
  std::vector<Buffer> actual = program.initial_buffers();
  std::vector<void*> pointers(actual.size());
  std::ranges::transform(actual, pointers.begin(),
                         [](Buffer& buffer) { return buffer.bytes.data(); });
  call(pointers.data());
  return std::ranges::equal(actual, final_buffers(program).buffers,
                            [](const Buffer& a, const Buffer& b) {
                              for (size_t k = 0; k < a.size(); ++k) {
                                if (!same_bits(a.dtype, a.get(k), b.get(k))) return false;
                              }
                              return true;
                            });
}

/// Undefined behaviour traps, and so ends the benchmark.
size_t count_disagreements(const std::vector<Program>& programs, const std::string& level) {
  // Backward, as no iteration may depend on an earlier one.
  std::string c =
      "void uir_parallel_for(int n, void (*body)(int, void *), void *context) {\n"
      "  while (n > 0) body(--n, context);\n}\n";
  for (size_t k = 0; k < programs.size(); ++k) c += renamed_kernel(programs[k], k);
  const sandbox::TempFolder folder;
  write_file(folder.path() / "batch.c", c);
  sandbox::Command build{
      {"clang", "-std=c11", "-O" + level, "-ffp-contract=off", "-fsanitize=undefined",
       "-fsanitize-trap=undefined", "-fPIC", "-shared", "-w", "batch.c", "-o", "batch.so", "-lm"},
      folder.path()};
  build.budget.cpu_seconds = 600;
  const sandbox::Outcome built = sandbox::run(build);
  if (!built.exited_with(0)) throw Undecided("clang {}:\n{}", built.describe(), built.err);
  const std::unique_ptr<void, int (*)(void*)> library(
      dlopen((folder.path() / "batch.so").c_str(), RTLD_NOW), dlclose);
  if (!library) throw Undecided("{}", dlerror());

  size_t disagreements = 0;
  for (size_t k = 0; k < programs.size(); ++k) {
    void* call = dlsym(library.get(), fmt::format("call_{}", k).c_str());
    if (agrees(programs[k], reinterpret_cast<void (*)(void**)>(call))) continue;
    ++disagreements;
    fmt::print("the C disagrees with the evaluator on:\n{}\n", programs[k].source.text());
  }
  return disagreements;
}

int compare(CommandLine& line) {
  uint64_t count = 20'000;
  uint64_t seed = 0;
  std::string level = "2";
  line.option("--count", count, "How many valid programs (default 20000)");
  line.option("--seed", seed, "The first seed");
  line.choice("-O", level, {"0", "1", "2"}, "clang's level of optimization (default 2)");
  line.parse();
  size_t disagreements = 0;
  for (uint64_t done = 0; done < count;) {
    std::vector<Program> programs;
    for (; programs.size() < std::min<uint64_t>(kBatch, count - done); ++seed) {
      const Dialect dialect = seed % 2 == 0 ? Dialect::Draft : Dialect::Official;
      const Test test = fuzz::generate_test({fuzz::kLastWeek, dialect, {TestKind::Render}}, seed);
      if (test.header().rule.empty()) programs.push_back(load_test(test, {}));
    }
    disagreements += count_disagreements(programs, level);
    done += programs.size();
    fmt::print(stderr, "{} programs, {} disagreements; the next seed is {}\n", done, disagreements,
               seed);
  }
  return disagreements == 0 ? 0 : 1;
}

}  // namespace
}  // namespace uir

int main(int argc, char** argv) {
  const uir::Command commands[] = {{"compare", "Build and run generated kernels", uir::compare}};
  return uir::run_program("bench_agreement", "The evaluator against our C", commands, argc, argv);
}
