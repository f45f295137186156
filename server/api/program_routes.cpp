#include <fmt/ranges.h>

#include "api/program_request.hpp"
#include "api/routes.hpp"
#include "base/text.hpp"
#include "common/log.hpp"
#include "emit/emit.hpp"
#include "eval/eval.hpp"
#include "explain/explain.hpp"
#include "grade/header.hpp"
#include "kernel/text.hpp"
#include "lower/lower.hpp"
#include "shape_request/answer.hpp"
#include "store/results.hpp"

namespace uir::server {
namespace {

using Depth = CheckOptions::Depth;

constexpr std::string_view kProgramName = "program.uir";
constexpr size_t kElementsShown = 4096;
/// Whatever a program's `# time:` says.
constexpr double kMaxKernelSeconds = 20;
/// More than a page can draw.
constexpr uint64_t kNodesShown = 50'000;

/// Work within these takes a few milliseconds, and so need not wait at the gate.
Limits light_share(Limits limits) {
  limits.nodes = std::min<uint64_t>(limits.nodes, 10'000);
  limits.memory = std::min<uint64_t>(limits.memory, 4 << 20);
  limits.steps = std::min<uint64_t>(limits.steps, 1'000'000);
  return limits;
}
constexpr size_t kLightBytes = 128 << 10;

/// Adds to the report of a valid program.
using Extra = void (*)(const Program&, Json& report);

Json report_with(const std::string& program, const CheckOptions& options, Extra extra) {
  const Checked checked = check(Source(std::string(kProgramName), program), options);
  Json report = checked.report;
  if (extra == nullptr || !checked.program || checked.report.verdict == Verdict::Error)
    return report;
  try {
    extra(*checked.program, report);
  } catch (const Undecided& error) {
    report["verdict"] = name_of(Verdict::Error);
    report["error"] = error.what();
  }
  return report;
}

/// Answers at once if the program proves to be light, and otherwise starts again behind the gate.
Response examine(Call& call, Depth depth, Extra extra = nullptr, uint64_t nodes = UINT64_MAX) {
  ProgramRequest request = read_program_request(call);
  CheckOptions& options = request.options;
  options.depth = depth;
  Limits limits = options.load.limits;
  limits.nodes = std::min(limits.nodes, nodes);
  if (request.program.size() <= kLightBytes) {
    options.load.limits = light_share(limits);
    const Json report = report_with(request.program, options, extra);
    if (!report.contains("error")) return json_response(report);
  }
  options.load.limits = limits;
  return call.service.programs.pass(
      call.who.login, [&] { return json_response(report_with(request.program, options, extra)); });
}

void add_buffers(const Program& program, Json& report) {
  const BuffersResult result = final_buffers(program, {.threads = 1});
  if (result.error) {
    // An assert may have met it already.
    if (report["verdict"] != name_of(Verdict::Invalid))
      report["diagnostics"].push_back(*result.error);
    report["verdict"] = name_of(Verdict::Invalid);
    return;
  }
  Json& buffers = report["buffers"] = Json::array();
  for (const Buffer& buffer : result.buffers) {
    const size_t shown = std::min(buffer.size(), kElementsShown) * size_of(buffer.dtype);
    const std::span bytes(reinterpret_cast<const uint8_t*>(buffer.bytes.data()), shown);
    buffers.push_back({{"slot", buffer.slot},
                       {"dtype", name_of(buffer.dtype)},
                       {"size", buffer.size()},
                       {"hex", fmt::format("{:02x}", fmt::join(bytes, ""))}});
  }
}

void add_explanation(const Program& program, Json& report) {
  report["explanation"] = explain_json(program);
}

void add_kernel(const Program& program, Json& report) {
  const kernel::Kernel lowered = lower(program);
  report["text"] = kernel::to_text(lowered);
  report["c"] = emit_c(lowered);
}

}  // namespace

Response post_check(Call& call) {
  ProgramRequest request = read_program_request(call);
  request.options.attach = true;
  store::Subject subject{.name = std::string(kProgramName),
                         .program = std::move(request.program),
                         .c_submitted = request.options.c.has_value()};
  if (!call.who.is_local()) subject.owner = call.who.login;
  Report report = call.service.programs.pass(call.who.login, [&] {
    const Source source(subject.name, subject.program);
    request.options.policy.seconds = std::min(read_header(source).seconds, kMaxKernelSeconds);
    Checked checked = check(source, request.options);
    subject.c = request.options.c.value_or(std::move(checked.c));
    return std::move(checked.report);
  });
  try {
    store::record(call.service.database, subject, report);
  } catch (const SQLite::Exception& error) {
    // The verdict stands. Its id stays null, which says that it was not recorded.
    log(Level::Error, "database_failed", {{"error", error.what()}});
  }
  return json_response(report);
}

Response post_run(Call& call) { return examine(call, Depth::Asserts); }

Response post_eval(Call& call) { return examine(call, Depth::Asserts, add_buffers); }

Response post_diagnose(Call& call) { return examine(call, Depth::Static); }

Response post_explain(Call& call) {
  return examine(call, Depth::Static, add_explanation, kNodesShown);
}

Response post_kernel(Call& call) { return examine(call, Depth::Static, add_kernel, kNodesShown); }

Response post_shape(Call& call) {
  const Limits& limits = call.service.settings.limits;
  const Json request = parse_object(decode_text(call.request.body(limits.file_size)));
  const auto answer = [&] { return json_response(shape::answer(request, limits)); };
  try {
    return call.service.programs.pass(call.who.login, answer);
  } catch (const shape::BadRequest& error) {
    throw Refusal(Http::BadRequest, "{}", error.what());
  } catch (const Undecided& error) {
    throw Refusal(Http::Unprocessable, "{}", error.what());
  }
}

Response get_results(Call& call) {
  const Page page = call.page();
  return page.response("results", store::list(call.service.database, {.owner = call.sees_only(),
                                                                      .command = "check",
                                                                      .before = page.before,
                                                                      .limit = page.limit}));
}

Response get_result(Call& call) {
  auto result = store::find(call.service.database, call.id);
  if (!result || result->entry.command != "check" ||
      (call.sees_only() && result->entry.owner != call.sees_only())) {
    throw Refusal(Http::NotFound, "there is no result {} of yours", call.id);
  }
  Json& report = result->report;
  report["created_at"] = result->entry.created_at;
  report["program"] = result->subject.program;
  if (result->subject.c_submitted) report["c"] = result->subject.c;
  return json_response(report);
}

}  // namespace uir::server
