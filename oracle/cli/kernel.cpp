#include <fmt/format.h>

#include <charconv>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/program_options.hpp"
#include "emit/emit.hpp"
#include "kernel/buffers.hpp"
#include "kernel/json.hpp"
#include "kernel/text.hpp"
#include "lower/lower.hpp"

namespace uir::cli {
namespace {

void print_problems(std::string_view verdict, const std::string& file,
                    const std::vector<kernel::Problem>& problems) {
  for (const kernel::Problem& problem : problems)
    fmt::print(stderr, "{}: {}: {}\n", verdict, file, to_text(problem));
}

/// What the commands that take a kernel share: FILE is its JSON, or a program to lower.
struct KernelFile {
  ProgramOptions options;
  std::string path;
  bool json = false;

  explicit KernelFile(CommandLine& line) : options(line) {
    line.required("FILE", path, "A kernel's JSON, or a program to lower");
  }

  /// Gives the exit code of `use`, unless the kernel is invalid.
  template <class Use>
  int open(Use use) const {
    return reporting_invalid(path, [&] {
      Source source = options.read(path);
      const size_t start = source.text().find_first_not_of(" \t\r\n");
      if (!path.ends_with(".json") && start != std::string::npos && source.text()[start] != '{') {
        return use(lower(load_program(source, options.for_file(path)), {.with_data = true}));
      }
      const kernel::Reading reading = kernel::read_json(source.text());
      if (reading.problems.empty()) return use(reading.kernel);
      if (json) print_verdict("invalid", reading.problems);
      print_problems("invalid", path, reading.problems);
      return kExitInvalid;
    });
  }

  static void print_verdict(std::string_view verdict,
                            const std::vector<kernel::Problem>& problems) {
    fmt::print("{}\n",
               nlohmann::ordered_json{{"verdict", verdict}, {"problems", kernel::to_json(problems)}}
                   .dump());
  }
};

int kernel_lower(CommandLine& line) {
  std::string file;
  bool json = false;
  ProgramOptions options(line);
  line.required("FILE", file, "The program");
  line.flag("--json", json, "Print JSON, with the buffers' data, in place of a listing");
  line.parse();
  return reporting_invalid(file, [&] {
    const kernel::Kernel lowered = lower(options.load(file), {.with_data = json});
    fmt::print("{}", json ? to_json(lowered) : to_text(lowered));
    return kExitPass;
  });
}

int kernel_check(CommandLine& line) {
  KernelFile file(line);
  line.flag("--json", file.json, "Print the verdict and the problems as JSON");
  line.parse();
  return file.open([&](const kernel::Kernel&) {
    if (file.json) {
      KernelFile::print_verdict("pass", {});
    } else {
      fmt::print("{}: valid\n", file.path);
    }
    return kExitPass;
  });
}

std::array<uint32_t, 3> parse_grid(const std::string& text) {
  std::array<uint32_t, 3> grid{1, 1, 1};
  const char* next = text.data();
  for (uint32_t& count : grid) {
    const auto [end, error] = std::from_chars(next, text.data() + text.size(), count);
    if (error != std::errc()) break;
    if (*end == '\0') return grid;
    if (*end != ',' && *end != 'x') break;
    next = end + 1;
  }
  throw Undecided("--grid takes up to three counts, such as 4 or 4,2,1, not '{}'", text);
}

kernel::Contents read_inputs(const kernel::Kernel& subject, const std::vector<std::string>& inputs,
                             const Limits& limits) {
  kernel::Contents contents;
  for (const std::string& input : inputs) {
    const size_t equals = input.find('=');
    if (equals == std::string::npos)
      throw Undecided("--input takes NAME=[1,2,3] or NAME=FILE, not '{}'", input);
    const kernel::Binding& binding = find_parameter(subject, input.substr(0, equals));
    const std::string value = input.substr(equals + 1);
    contents[binding.slot] = value.starts_with('[') ? read_values(value, binding.element_type)
                                                    : from_bytes(read_file(value, limits), binding);
  }
  return contents;
}

int kernel_run(CommandLine& line) {
  KernelFile file(line);
  std::string grid = "1";
  std::string folder;
  std::vector<std::string> inputs;
  std::vector<std::string> handled;
  line.option("--grid", grid, "Workgroups along x, y and z, such as 4 or 4,2,1");
  line.option("--input", inputs,
              "A parameter's contents: NAME=[1,2,3], or NAME=FILE of raw elements");
  line.option("--handle", handled, "Record a Trap with this tag, and go on");
  line.option("--out", folder, "Write each parameter as raw little-endian DIR/<slot>.bin");
  line.flag("--json", file.json, "Print the result as JSON");
  line.parse();
  return file.open([&](const kernel::Kernel& subject) {
    const Limits& limits = file.options.limits;
    const kernel::RunResult result = kernel::run(subject, {parse_grid(grid),
                                                           read_inputs(subject, inputs, limits),
                                                           {handled.begin(), handled.end()},
                                                           limits});
    if (!folder.empty()) {
      std::filesystem::create_directories(folder);
      for (const kernel::Binding& binding : subject.bindings) {
        if (!binding.is_parameter()) continue;
        write_file(fmt::format("{}/{}.bin", folder, binding.slot),
                   to_bytes(result.buffers.at(binding.slot), binding.element_type));
      }
    }
    if (file.json) {
      fmt::print("{}\n", to_json(subject, result));
    } else if (folder.empty()) {
      fmt::print("{}", to_text(subject, result));
    }
    print_problems("fail", file.path, result.problems);
    return result.problems.empty() ? kExitPass : kExitFail;
  });
}

int kernel_emit(CommandLine& line) {
  KernelFile file(line);
  std::string language = "c";
  line.choice("--to", language, {"c", "cuda"}, "The language");
  line.parse();
  return file.open([&](const kernel::Kernel& subject) {
    fmt::print("{}", language == "c" ? emit_c(subject) : emit_cuda(subject));
    return kExitPass;
  });
}

}  // namespace

int kernel_command(CommandLine& line) {
  return line.dispatch(std::array{
      Command{"lower", "Print a program in the kernel form", kernel_lower},
      Command{"check", "Verify a kernel: operands, types, scopes and pairing", kernel_check},
      Command{"run", "Execute a kernel exactly, and report races and other faults", kernel_run},
      Command{"emit", "Print a kernel as C or CUDA", kernel_emit},
  });
}

}  // namespace uir::cli
