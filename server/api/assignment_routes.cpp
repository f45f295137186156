#include "api/routes.hpp"
#include "base/text.hpp"
#include "common/base64.hpp"
#include "course/gradebook.hpp"
#include "course/ledger.hpp"
#include "jobs/archive_format.hpp"
#include "jobs/frozen_suite.hpp"

namespace uir::server {
namespace {

Json assignment_json(Sql& sql, const Account& who, const std::string& name) {
  const Ledger ledger = load_ledger(sql, name, who.login);
  const Assignment& assignment = ledger.assignment;
  const Record& record = ledger.record_of(who.login);
  const Terms terms = ledger.terms_for(record);
  const Standing standing = ledger.standing(record);
  const auto count = [&](bool hidden) {
    return std::ranges::count_if(ledger.tests,
                                 [&](auto& t) { return !t.voided && t.hidden == hidden; });
  };
  return {
      {"name", name},
      {"title", terms.title},
      {"dialect", assignment.dialect},
      {"rules", assignment.rules},
      {"points", terms.points},
      {"opens", time_or_null(terms.opens)},
      {"deadline", time_or_null(terms.deadline)},
      {"closes", time_or_null(terms.closes())},
      {"open", !who.is_bound_by_terms() || (terms.has_opened(now()) && !terms.has_closed(now()))},
      {"late_policy", terms.late_policy()},
      {"counts", terms.last_counts ? "last" : "best"},
      {"attempts_allowed", who.is_bound_by_terms() ? or_null(terms.attempts) : Json()},
      {"attempts_used", standing.used},
      {"public_tests", count(false)},
      {"hidden_tests", count(true)},
      {"command", assignment.grade_command()},
      {"score", or_null(standing.score)}};
}

/// The outcomes of each enrolled student's counted submission.
std::vector<std::string> counted_outcomes(Sql& sql, const std::string& assignment) {
  const Ledger ledger = load_ledger(sql, assignment);
  std::vector<std::string> outcomes;
  for (const Account& student : gradebook_students(sql)) {
    const auto counted = ledger.standing(ledger.record_of(student.login)).counted;
    if (counted && !student.dropped) outcomes.push_back(*counted->outcomes);
  }
  return outcomes;
}

/// An assignment with its tests, both as they count and as they read.
struct Contents {
  Assignment assignment;
  std::vector<TestEntry> entries;
  std::shared_ptr<const FrozenSuite> suite;
};

Contents contents_of(const Call& call) {
  Contents contents = call.read([&](Sql& sql) {
    return Contents{call.assignment(sql), tests_of(sql, call.name)};
  });
  contents.suite = frozen_suite(contents.assignment.suite, [&](const std::string& hash) {
    return call.service.queue.blob(hash);
  });
  return contents;
}

}  // namespace

Response get_assignments(Call& call) {
  return call.read([&](Sql& sql) {
    Json list = Json::array();
    for (const Assignment& assignment : list_assignments(sql)) {
      if (call.may_see(assignment)) list.push_back(assignment_json(sql, call.who, assignment.name));
    }
    return json_response({{"assignments", std::move(list)}});
  });
}

Response get_assignment(Call& call) {
  return call.read([&](Sql& sql) {
    return json_response(assignment_json(sql, call.who, call.assignment(sql).name));
  });
}

Response get_tests(Call& call) {
  return call.read([&](Sql& sql) {
    const std::string name = call.assignment(sql).name;
    Json body{{"tests", Json::array()}};
    std::vector<std::string> outcomes;
    if (call.who.instructor) body["graded"] = (outcomes = counted_outcomes(sql, name)).size();
    for (const TestEntry& test : tests_of(sql, name)) {
      if (test.hidden && !call.who.instructor) continue;
      Json& entry = body["tests"].emplace_back(Json{{"id", test.id},
                                                    {"name", test.name},
                                                    {"weight", test.weight},
                                                    {"hidden", test.hidden},
                                                    {"voided", test.voided}});
      if (!call.who.instructor) continue;
      entry["failing"] =
          std::ranges::count(outcomes, kFailed, [&](auto& o) { return o[test.id - 1]; });
    }
    return json_response(body);
  });
}

Response get_test(Call& call) {
  const auto [assignment, entries, suite] = contents_of(call);
  if (call.id < 1 || call.id > std::ssize(entries) ||
      (entries[call.id - 1].hidden && !call.who.instructor)) {
    throw Refusal(Http::NotFound, "`{}` has no public test {}", call.name, call.id);
  }
  const Test& test = suite->tests[call.id - 1];
  Json files = Json::object();
  for (const auto& [url, bytes] : test.files) files[url] = to_base64(bytes);
  return json_response({{"id", call.id},
                        {"name", test.name},
                        {"program", decode_text(test.text)},
                        {"dialect", name_of(test.dialect)},
                        {"rules", assignment.rules},
                        {"files", std::move(files)}});
}

Response get_tests_tarball(Call& call) {
  const auto [assignment, entries, suite] = contents_of(call);
  const std::filesystem::path folder = assignment.tests_folder();
  const Json manifest{{"dialect", assignment.dialect}, {"roomy", suite->tests.front().roomy}};
  std::map<std::string, std::string> files{{folder / "suite.json", json_line(manifest) + "\n"}};
  for (const TestEntry& entry : entries) {
    if (entry.hidden || entry.voided) continue;
    const Test& test = suite->tests[entry.id - 1];
    const std::filesystem::path path = folder / (test.name + ".uir");
    files[path] = test.text;
    for (const auto& [url, bytes] : test.files) {
      // `grade` fetches the others for itself.
      if (!url.starts_with("https://")) files[path.parent_path() / url] = bytes;
    }
  }
  return download(folder.string() + ".tar.gz", "application/gzip",
                  call.service.programs.pass(call.who.login, [&] { return make_tarball(files); }));
}

}  // namespace uir::server
