#include "api/routes.hpp"
#include "api/submission_view.hpp"
#include "course/blobs.hpp"
#include "course/reductions.hpp"
#include "jobs/archive.hpp"

namespace uir::server {
namespace {

/// Someone else's is no different from one that does not exist.
std::optional<Submission> visible_submission(Sql& sql, const Call& call, int64_t id) {
  auto submission = find_submission(sql, id);
  const bool visible = submission && (call.who.instructor || submission->login == call.who.login);
  return visible ? submission : std::nullopt;
}

Submission named_submission(Sql& sql, const Call& call) {
  if (auto submission = visible_submission(sql, call, call.id)) return std::move(*submission);
  throw Refusal(Http::NotFound, "there is no submission {} of yours", call.id);
}

Json reduction_json(Sql& sql, const Reduction& reduction) {
  const auto job = job_of(sql, reduction.submission, reduction.test);
  return {{"id", reduction.id},
          {"submission", reduction.submission},
          {"test", reduction.test},
          {"state", job ? job->state() : "done"},
          {"program", or_null(reduction.program)},
          {"message", job ? Json() : or_null(reduction.message)}};
}

/// Call it only once the job is committed.
Response queued(const Call& call, std::string_view collection, const Json& body) {
  call.service.queue.wake();
  Response response = json_response(body, Http::Accepted);
  response.headers.emplace_back(
      "Location", fmt::format("/api/v1/{}/{}", collection, body.at("id").get<int64_t>()));
  return response;
}

}  // namespace

Response post_submission(Call& call) {
  const auto assignment = call.request.query("assignment");
  if (!assignment) throw Refusal::of_field("assignment", "is required, in the query");
  if (call.request.header("Content-Type").value_or("").starts_with("multipart/")) {
    throw Refusal(Http::UnsupportedMediaType,
                  "send the archive itself as the body, as `curl --data-binary @FILE` does");
  }
  const QueueLimits& limits = call.service.settings.queue;
  // Asked now to spare a hopeless upload, and again in the transaction that takes it.
  call.read([&](Sql& sql) { require_admission(sql, limits, call.who, *assignment, now()); });
  const std::string archive = call.request.body(kMaxArchiveBytes);
  const Instant received = now();
  call.service.archives.pass(call.who.login, [&] { inspect_archive(archive); });
  return queued(call, "submissions", call.write([&](Sql& sql) {
    const Submission submission = submit(sql, limits, call.who, *assignment, archive, received);
    return submission_details(sql, submission, call.who);
  }));
}

Response get_submissions(Call& call) {
  const Page page = call.page();
  const SubmissionQuery query{call.request.query("assignment"),
                              call.who.instructor ? call.request.query("student") : call.who.login,
                              page.before, page.limit};
  return call.read([&](Sql& sql) {
    std::map<std::pair<std::string, std::string>, Ledger> ledgers;
    Json list = Json::array();
    for (const Submission& submission : list_submissions(sql, query)) {
      Ledger& ledger = ledgers[{submission.assignment, submission.login}];
      if (ledger.tests.empty()) ledger = load_ledger(sql, submission.assignment, submission.login);
      list.push_back(submission_summary(sql, ledger, submission, call.who));
    }
    return page.response("submissions", std::move(list));
  });
}

Response get_submission(Call& call) {
  return call.read([&](Sql& sql) {
    return json_response(submission_details(sql, named_submission(sql, call), call.who));
  });
}

Response get_archive(Call& call) {
  std::string bytes =
      call.read([&](Sql& sql) { return load_blob(sql, named_submission(sql, call).archive); });
  // tar finds the compression for itself.
  const std::string name =
      fmt::format("submission-{}.{}", call.id, bytes.starts_with("PK") ? "zip" : "tar");
  return download(name, "application/octet-stream", std::move(bytes));
}

Response post_reduction(Call& call) {
  const auto test = call.fields({"test"}).integer("test");
  if (!test) throw Refusal::of_field("test", "is required");
  return queued(call, "reductions", call.write([&](Sql& sql) {
    const int64_t id =
        request_reduction(sql, call.service.settings.queue, named_submission(sql, call), *test);
    return reduction_json(sql, find_reduction(sql, id).value());
  }));
}

Response get_reduction(Call& call) {
  return call.read([&](Sql& sql) {
    const auto reduction = find_reduction(sql, call.id);
    if (!reduction || !visible_submission(sql, call, reduction->submission)) {
      throw Refusal(Http::NotFound, "there is no reduction {} of yours", call.id);
    }
    return json_response(reduction_json(sql, *reduction));
  });
}

}  // namespace uir::server
