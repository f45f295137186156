#include "api/routes.hpp"
#include "course/gradebook.hpp"
#include "course/ledger.hpp"
#include "course/regrades.hpp"

namespace uir::server {
namespace {

constexpr const char* kCsvType = "text/csv; charset=utf-8";

Json gradebook_row(const Ledger& ledger, const Account& student) {
  const Record& record = ledger.record_of(student.login);
  const Standing standing = ledger.standing(record);
  Json overridden;
  if (const auto& o = record.overridden) {
    overridden = {
        {"score", o->score}, {"by", o->author}, {"reason", o->reason}, {"at", format_time(o->at)}};
  }
  const auto& counted = standing.counted;
  return {{"login", student.login},
          {"name", student.name},
          {"dropped", student.dropped},
          {"score", or_null(standing.score)},
          {"submission", counted ? Json(counted->id) : Json()},
          {"received", counted ? Json(format_time(counted->received)) : Json()},
          {"late_penalty", standing.late_penalty},
          {"attempts", standing.used},
          {"pending", standing.pending},
          {"deadline", time_or_null(ledger.terms_for(record).deadline)},
          {"override", std::move(overridden)}};
}

Response history_response(Sql& sql, const std::string& assignment, Http status) {
  Json events = Json::array();
  for (const Event& event : events_of(sql, assignment)) {
    events.push_back({{"at", format_time(event.at)},
                      {"by", event.author},
                      {"kind", event.kind},
                      {"student", or_null(event.login)},
                      {"change", event.change},
                      {"reason", event.reason}});
  }
  return json_response({{"events", std::move(events)}}, status);
}

Decision decision_in(const Call& call, const Fields& fields) {
  return {call.name, call.who.login, fields.required_text("reason")};
}

Response regrade_response(const Regrade& regrade, const Preview& preview, Http status = Http::Ok) {
  Json changes = Json::array();
  for (const auto& [student, before, after] : preview.changes) {
    changes.push_back({{"login", student.login},
                       {"name", student.name},
                       {"before", or_null(before)},
                       {"after", or_null(after)}});
  }
  const char* unapplied = preview.pending > 0 ? "running" : "ready";
  return json_response({{"id", regrade.id},
                        {"assignment", regrade.decision.assignment},
                        {"state", regrade.applied ? "applied" : unapplied},
                        {"by", regrade.decision.author},
                        {"reason", regrade.decision.reason},
                        {"void", regrade.voids},
                        {"restore", regrade.restores},
                        {"rerun", regrade.rerun},
                        {"pending", preview.pending},
                        {"errors", preview.errors},
                        {"changes", std::move(changes)}},
                       status);
}

Response preview_response(const Call& call, int64_t id, Http status) {
  return call.read([&](Sql& sql) {
    const Regrade regrade = regrade_numbered(sql, id);
    return regrade_response(regrade, preview_regrade(sql, regrade), status);
  });
}

}  // namespace

Response get_gradebook(Call& call) {
  return call.read([&](Sql& sql) {
    const Ledger ledger = load_ledger(sql, call.name);
    Json students = Json::array();
    for (const Account& student : gradebook_students(sql)) {
      students.push_back(gradebook_row(ledger, student));
    }
    return json_response({{"assignment", call.name},
                          {"points", ledger.assignment.terms.points},
                          {"students", std::move(students)}});
  });
}

Response get_assignment_csv(Call& call) {
  std::string csv = call.read([&](Sql& sql) { return assignment_csv(sql, call.name); });
  return download(call.name + ".csv", kCsvType, std::move(csv));
}

Response get_course_csv(Call& call) {
  return download("gradebook.csv", kCsvType, call.read(course_csv));
}

Response post_override(Call& call) {
  const Fields fields = call.fields({"student", "score", "reason"});
  if (!fields.mentions("score")) throw Refusal::of_field("score", "is required, or null");
  return call.write([&](Sql& sql) {
    override_score(sql, decision_in(call, fields), fields.required_text("student"),
                   fields.number("score"));
    return history_response(sql, call.name, Http::Created);
  });
}

Response post_extension(Call& call) {
  const Fields fields = call.fields({"student", "deadline", "attempts", "reason"});
  const auto written = fields.text("deadline");
  const auto deadline = written ? parse_time(*written) : std::nullopt;
  if (written && !deadline) {
    throw Refusal::of_field("deadline", "must be like 2030-01-31T23:59:00-05:00");
  }
  return call.write([&](Sql& sql) {
    extend(sql, decision_in(call, fields), fields.required_text("student"), deadline,
           fields.integer("attempts"));
    return history_response(sql, call.name, Http::Created);
  });
}

Response get_history(Call& call) {
  return call.read(
      [&](Sql& sql) { return history_response(sql, call.assignment(sql).name, Http::Ok); });
}

Response post_regrade(Call& call) {
  const Fields fields = call.fields({"void", "restore", "rerun", "reason"});
  const Regrade regrade{.decision = decision_in(call, fields),
                        .voids = fields.integers("void"),
                        .restores = fields.integers("restore"),
                        .rerun = fields.flag("rerun")};
  const int64_t id = call.write([&](Sql& sql) { return propose_regrade(sql, regrade); });
  call.service.queue.wake();
  return preview_response(call, id, Http::Created);
}

Response get_regrade(Call& call) { return preview_response(call, call.id, Http::Ok); }

Response post_regrade_apply(Call& call) {
  return call.write([&](Sql& sql) {
    const Preview applied = apply_regrade(sql, regrade_numbered(sql, call.id), call.who.login);
    return regrade_response(regrade_numbered(sql, call.id), applied);
  });
}

}  // namespace uir::server
