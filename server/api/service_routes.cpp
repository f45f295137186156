#include <algorithm>

#include "api/embedded.hpp"
#include "api/routes.hpp"
#include "base/version.hpp"

namespace uir::server {
namespace {

constexpr int kJobsShown = 200;

}  // namespace

// Admission has just read the database, so this says that that works too.
Response get_health(Call& /*call*/) {
  return json_response({{"status", "ok"}, {"version", version()}});
}

Response get_metrics(Call& call) {
  std::string text = call.service.metrics.text();
  const auto add = [&](std::string_view name, std::string_view help, int64_t value) {
    text += metric_heading(name, name.ends_with("_total") ? "counter" : "gauge", help);
    text += fmt::format("{} {}\n", name, value);
  };
  call.read([&](Sql& sql) {
    const QueueSize size = queue_size(sql);
    add("uir_jobs_queued", "Jobs that wait for a worker.", size.queued);
    add("uir_jobs_running", "Jobs that a worker has.", size.running);
    add("uir_oldest_job_seconds", "Age of the oldest job.",
        size.oldest ? (now() - *size.oldest) / kSecond : 0);
    add("uir_submissions_total", "Submissions taken.",
        select(sql, "SELECT max(id) FROM submissions"));
    add("uir_gradings_total", "Gradings recorded.", select(sql, "SELECT max(id) FROM gradings"));
    add("uir_gradings_undecided", "Gradings in which a test ended in an error of ours.",
        select(sql, "SELECT count(*) FROM gradings WHERE instr(outcomes, ?)",
               std::string{kUndecided}));
  });
  return {Http::Ok, "text/plain; version=0.0.4; charset=utf-8", std::move(text)};
}

Response get_openapi(Call& /*call*/) {
  return {Http::Ok, "application/json", std::string(openapi_document())};
}

Response get_me(Call& call) {
  return json_response({{"login", call.who.login},
                        {"name", call.who.name},
                        {"role", call.who.role()},
                        {"accounts", !call.who.is_local()}});
}

Response get_examples(Call& /*call*/) {
  const auto files = example_files();
  Json examples = Json::array();
  for (const auto& [file, text] : files) {
    if (!file.ends_with(".uir")) continue;
    const std::string name(file.substr(0, file.rfind('.')));
    Json& example = examples.emplace_back(Json{{"name", name}, {"program", text}});
    const auto c = std::ranges::find(files, name + ".c", &EmbeddedFile::name);
    if (c != files.end()) example["c"] = c->text;
  }
  return json_response({{"examples", std::move(examples)}});
}

Response get_queue(Call& call) {
  return call.read([&](Sql& sql) {
    std::map<std::string, size_t> test_counts;
    Json jobs = Json::array();
    for (const JobEntry& job : first_jobs(sql, kJobsShown)) {
      size_t& total = test_counts[job.assignment];
      if (total == 0) total = tests_of(sql, job.assignment).size();
      jobs.push_back({{"id", job.id},
                      {"kind", job.kind()},
                      {"submission", job.submission},
                      {"assignment", job.assignment},
                      {"student", job.login},
                      {"state", job.state()},
                      {"tries", job.tries},
                      {"since", format_time(job.since)},
                      {"done", job.done},
                      {"total", job.test ? 1 : total}});
    }
    const QueueSize size = queue_size(sql);
    return json_response({{"queued", size.queued},
                          {"running", size.running},
                          {"capacity", call.service.settings.queue.capacity},
                          {"jobs", std::move(jobs)}});
  });
}

}  // namespace uir::server
