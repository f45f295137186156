#include "cc/gpu.hpp"

#include <cstdlib>
#include <sstream>

#include "base/files.hpp"
#include "cc/gpu_harness.hpp"
#include "cc/jobs.hpp"

namespace uir::cc {
namespace {

constexpr double kNvccSeconds = 120;
constexpr double kDriverStartSeconds = 20;
constexpr std::string_view kReady = "ready ";

bool has_gpu_device() { return std::filesystem::exists("/dev/nvidiactl"); }

std::optional<std::string> try_gpu() {
  if (!has_gpu_device()) return "there is no NVIDIA device";
  try {
    const GpuProgram probe(
        "__global__ void mark(int* b) { *b = 7; }\nvoid kernel(int* b) { UIR_LAUNCH(mark, 1, 1, "
        "b); }\n",
        {.language = Language::Cuda, .require_sandbox = false});
    if (probe.failure()) return probe.failure()->message;
    const Run run = probe.run(std::vector{Buffer{.bytes = std::vector<std::byte>(4)}});
    if (run.buffers && run.buffers->front().get(0) == 7) return std::nullopt;
    return "a trial kernel did not run";
  } catch (const sandbox::Interrupted&) {
    throw;
  } catch (const Undecided& error) {
    return error.what();
  }
}

}  // namespace

const std::optional<std::string>& gpu_obstacle() {
  static const std::optional<std::string> obstacle = try_gpu();
  return obstacle;
}

bool uses_gpu() { return !gpu_obstacle(); }

sandbox::Command GpuProgram::command(std::vector<std::string> words, double seconds) const {
  // Loaded lazily, a kernel's loading would count toward its time.
  sandbox::Command command{.words = std::move(words),
                           .folder = folder_.path(),
                           .environment = {"CUDA_MODULE_LOADING=EAGER"},
                           .budget = {.cpu_seconds = seconds}};
  if (options_.require_sandbox)
    command.jail = {.home = folder_.path(), .visible = {nvcc_.parent_path().parent_path()}};
  return command;
}

GpuProgram::GpuProgram(std::string_view source, const Options& options) : options_(options) {
  const auto nvcc = sandbox::find_program("nvcc");
  if (!nvcc) throw Undecided("there is no nvcc on PATH");
  nvcc_ = std::filesystem::canonical(*nvcc);
  write_file(folder_.path() / "kernel.cu", source);
  write_file(folder_.path() / "harness.cu", kGpuHarness);
  // The oldest GPUs with 8-bit tensor cores. The driver compiles for newer ones.
  sandbox::Command build =
      command({nvcc_, "-std=c++17", "-O2", "-arch=sm_75", "-fmad=false", "-prec-div=true",
               "-Xcompiler", "-ffp-contract=off", "-w", "harness.cu", "-o", "kernel"},
              kNvccSeconds);
  if (build.jail) build.jail->build = true;
  const sandbox::Outcome outcome = sandbox::run(build);
  if (!outcome.exited_with(0)) failure_ = ending_fault(Check::Compile, "nvcc", outcome);
}

Run GpuProgram::run(std::span<const Buffer> buffers) const {
  const sandbox::TempFolder inputs;
  sandbox::Command call = command({"./kernel"}, options_.seconds + kDriverStartSeconds);
  size_t total = 0;
  for (const Buffer& buffer : buffers) {
    call.words.push_back(inputs.path() / std::to_string(buffer.slot));
    write_file(call.words.back(),
               {reinterpret_cast<const char*>(buffer.bytes.data()), buffer.bytes.size()});
    total += buffer.bytes.size();
  }
  call.budget.output_bytes += total;
  if (call.jail) {
    call.jail->inputs = inputs.path();
    call.jail->disk_bytes += total;
    call.jail->gpu = true;
  }
  Run run{.buffers = std::vector(buffers.begin(), buffers.end())};
  for (int attempt = 0; attempt < (options_.timed ? kTimedCalls : 1); ++attempt) {
    const sandbox::Outcome outcome = sandbox::run(call);
    const Finding failure = ending_fault(Check::Execute, "the kernel", outcome);
    if (!outcome.out.starts_with(kReady))
      throw Undecided("no GPU answers: {}", failure.detail.substr(0, failure.detail.find('\n')));
    std::istringstream results(outcome.out.substr(kReady.size()));
    double seconds = 0;
    (results >> seconds >> run.copied_bytes).ignore();
    for (Buffer& buffer : *run.buffers)
      results.read(reinterpret_cast<char*>(buffer.bytes.data()), buffer.bytes.size());
    if (!outcome.exited_with(0) || !results) return {.findings = {failure}};
    run.seconds = attempt == 0 ? seconds : std::min(run.seconds, seconds);
  }
  return run;
}

}  // namespace uir::cc
