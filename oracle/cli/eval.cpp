#include "eval/eval.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/program_options.hpp"
#include "report/json.hpp"

namespace uir::cli {
namespace {

constexpr size_t kMostPrintedElements = 256;

/// Prints one line, of text or of JSON, for each tensor.
class TensorLines {
 public:
  TensorLines(const Program& program, bool json, bool all)
      : program_(program), json_(json), most_(all ? SIZE_MAX : kMostPrintedElements) {}

  void buffer(NodeId node, const Buffer& contents) const {
    Tensor tensor{contents.dtype, {static_cast<int64_t>(contents.size())}};
    tensor.elements.reserve(contents.size());
    for (size_t k = 0; k < contents.size(); ++k) tensor.elements.push_back(contents.get(k));
    const std::string_view name = program_.name_of(node);
    print(
        fmt::format("slot {} %{}: {}", contents.slot, name, type_text(tensor.dtype, tensor.shape)),
        {{"buffer", name}, {"slot", contents.slot}}, tensor, {});
  }

  void value(std::string_view name, const Tensor& tensor, std::span<const Counter> counters) const {
    print(fmt::format("%{}: {}", name, type_text(tensor.dtype, tensor.shape)), {{"value", name}},
          tensor, counters);
  }

  void write(const Write& write) const {
    const auto count = static_cast<int64_t>(write.elements.size());
    Tensor tensor{
        program_.graph.dtype(write.storage), {}, {write.elements.begin(), write.elements.end()}};
    std::string elements = fmt::to_string(write.first);
    if (count > 1) {
      tensor.shape = {count};
      elements += fmt::format("..{}", write.first + count - 1);
    }
    const std::string_view store = program_.name_of(write.node);
    const std::string_view storage = program_.name_of(write.storage);
    print(fmt::format("%{}: %{}[{}]", store, storage, elements),
          {{"store", store}, {"storage", storage}, {"first", write.first}}, tensor, write.counters);
  }

 private:
  void print(const std::string& label, nlohmann::json fields, const Tensor& tensor,
             std::span<const Counter> counters) const {
    if (!json_) {
      const std::string when = counters.empty() ? "" : "  at " + counters_text(program_, counters);
      return fmt::print("{} = {}{}\n", label, tensor.text(most_), when);
    }
    fields["dtype"] = name_of(tensor.dtype);
    fields["shape"] = tensor.shape;
    nlohmann::json& elements = fields["elements"];
    for (const Bits bits : tensor.elements) elements.push_back(element(tensor.dtype, bits));
    for (const Counter& counter : counters) {
      fields["counters"][std::string(program_.name_of(counter.range))] = counter.count;
    }
    fmt::print("{}\n", json_line(fields));
  }

  /// JSON has no numbers for `nan`, `inf` and `-inf`, so those are strings.
  static nlohmann::json element(DType dtype, Bits bits) {
    if (dtype == DType::Bool) return bits != 0;
    if (dtype != DType::F32) return as_i32(bits);
    const std::string text = literal_text(dtype, bits);
    if (!std::isfinite(as_f32(bits))) return text;
    return std::strtod(text.c_str(), nullptr);
  }

  const Program& program_;
  bool json_;
  size_t most_;
};

void print_value(const Program& program, const std::string& name, const TensorLines& lines) {
  const NodeId node = program.find(name);
  if (node == kNoNode) throw Undecided("--print: the program has no %{}", name);
  const ValueResult result = evaluate(program, node, {}, [&](const Tensor& value, auto counters) {
    lines.value(name, value, counters);
  });
  if (result.error) throw InvalidProgram(*result.error);
  if (result.value.elements.empty()) {
    fmt::print(stderr, "note: %{} is in a loop that never runs\n", name);
  }
}

BuffersResult write_buffers(const Program& program, const EvalOptions& options,
                            const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Undecided("cannot create {}: {}", folder.string(), error.message());
  return view_final_buffers(program, options, [&](uint32_t slot, std::span<const std::byte> bytes) {
    const std::filesystem::path path = folder / fmt::format("{}.bin", slot);
    // Some file systems flush a file that was truncated and rewritten, which takes milliseconds.
    std::error_code stays;
    if (std::filesystem::is_regular_file(std::filesystem::symlink_status(path))) {
      std::filesystem::remove(path, stays);
    }
    write_file(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  });
}

}  // namespace

int evaluate_file(CommandLine& line) {
  std::string file;
  std::optional<std::string> out;
  std::vector<std::string> names;
  bool trace = false;
  bool json = false;
  bool all = false;
  uint64_t threads = 0;
  line.required("FILE", file, "The program, or - for standard input");
  line.option("--out", out, "Write each buffer to DIR/SLOT.bin, raw, in place of printing it");
  line.option("--print", names,
              "Print this value, each time it is computed, in place of the buffers");
  line.flag("--trace", trace, "Print each store as it happens, with its loop counters");
  line.flag("--all", all, "Print every element of a large value");
  line.flag("--json", json, "Print one JSON object a line");
  line.option("--threads", threads, "The most threads to use (default: one for each processor)");
  const ProgramOptions program_options(line);
  line.parse();

  for (std::string& name : names) {
    if (name.starts_with('%')) name.erase(0, 1);
  }
  LoadOptions load = program_options.for_file(file);
  load.keep = names;
  try {
    const Program program = load_program(program_options.read(file), load);
    const TensorLines lines(program, json, all);
    for (const std::string& name : names) print_value(program, name, lines);
    if (!names.empty() && !trace && !out) return kExitPass;

    EvalOptions options{.threads = static_cast<unsigned>(std::min<uint64_t>(threads, 1024))};
    if (trace) options.on_write = [&](const Write& write) { lines.write(write); };
    const BuffersResult result =
        out ? write_buffers(program, options, *out) : final_buffers(program, options);
    if (result.error) throw InvalidProgram(*result.error);
    if (program.schedule.outputs.empty()) {
      fmt::print(stderr, "note: the program has no buffers; --print %NAME shows any value\n");
    } else if (names.empty()) {
      for (size_t k = 0; k < result.buffers.size(); ++k) {
        lines.buffer(program.schedule.outputs[k].buffer, result.buffers[k]);
      }
    }
    return kExitPass;
  } catch (const InvalidProgram& invalid) {
    if (json) fmt::print("{}\n", json_line({{"diagnostics", invalid.diagnostics}}));
    std::fflush(stdout);
    return report_invalid(invalid.diagnostics, file);
  }
}

}  // namespace uir::cli
