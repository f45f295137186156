#include "api/program_request.hpp"

#include "base/text.hpp"
#include "common/base64.hpp"

namespace uir::server {
namespace {

using DataFiles = std::map<std::string, std::string>;

DataLoader uploaded_data(DataFiles files) {
  for (auto& [url, contents] : files) {
    auto bytes = from_base64(contents);
    if (!bytes) throw Refusal::of_field("files", fmt::format("must have `{}` in base64", url));
    contents = std::move(*bytes);
  }
  return [files = std::move(files)](const DataRequest& wanted) {
    const auto found = files.find(wanted.url);
    if (found == files.end()) {
      throw Undecided("the server fetches nothing: send `{}` in the request's `files`", wanted.url);
    }
    const auto bytes = std::as_bytes(std::span(found->second));
    return std::optional(std::vector(bytes.begin(), bytes.end()));
  };
}

bool starts_as_object(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string::npos && text[first] == '{';
}

}  // namespace

ProgramRequest read_program_request(Call& call) {
  const Settings& settings = call.service.settings;
  const std::string type = call.request.header("Content-Type").value_or("");
  if (type.starts_with("multipart/")) {
    throw Refusal(Http::UnsupportedMediaType, "send JSON or the bare program, not a form");
  }
  ProgramRequest request{decode_text(call.request.body(settings.limits.file_size))};
  auto dialect = call.request.query("dialect");
  auto rules = call.request.query("rules");
  CheckOptions& options = request.options;
  DataFiles files;
  if (type.starts_with("application/json") || starts_as_object(request.program)) {
    const Fields fields(parse_object(request.program),
                        {"program", "c", "dialect", "rules", "files"});
    request.program = fields.required_text("program");
    options.c = fields.text("c");
    if (const auto given = fields.text("dialect")) dialect = given;
    if (const auto given = fields.text("rules")) rules = given;
    files = fields.texts_by_name("files");
  }
  options.load = {.dialect = dialect ? dialect_named(*dialect) : std::nullopt,
                  .limits = settings.limits,
                  .data = uploaded_data(std::move(files))};
  if (dialect && !options.load.dialect) throw Refusal::of_field("dialect", "is draft or official");
  const auto named_rules = rules_named(rules.value_or("strict"));
  if (!named_rules) throw Refusal::of_field("rules", "is strict or course");
  // One thread each, as the gate lets one request through for each processor.
  options.policy = {.rules = *named_rules, .threads = 1, .no_sandbox = settings.no_sandbox};
  return request;
}

}  // namespace uir::server
