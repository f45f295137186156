#include "store/results.hpp"

#include "base/folders.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "report/json.hpp"

namespace uir::store {
namespace {

constexpr std::string_view kEntryColumns =
    "id, created_at, command, name, owner, verdict, summary, dialect, rules";

Entry entry_at(const SQLite::Statement& row) {
  Entry entry{.id = row.getColumn("id").getInt64(),
              .created_at = row.getColumn("created_at").getString(),
              .command = row.getColumn("command").getString(),
              .name = row.getColumn("name").getString(),
              .verdict = verdict_named(row.getColumn("verdict").getString()).value(),
              .summary = row.getColumn("summary").getString(),
              .dialect = dialect_named(row.getColumn("dialect").getString()).value(),
              .rules = rules_named(row.getColumn("rules").getString()).value()};
  if (!row.getColumn("owner").isNull()) entry.owner = row.getColumn("owner").getString();
  return entry;
}

/// An insertion with the entry's own columns bound. What the caller leaves unbound is NULL.
SQLite::Statement insertion(SQLite::Database& connection, const Entry& entry) {
  SQLite::Statement insert(connection, R"(
    INSERT INTO results (command, name, owner, verdict, summary, dialect, rules, oracle_version,
                         compiler_version, milliseconds, report, c, c_submitted, program)
    VALUES (:command, :name, :owner, :verdict, :summary, :dialect, :rules, :oracle_version,
            nullif(:compiler_version, ''), :milliseconds, :report, :c,
            coalesce(:c_submitted, 0), :program))");
  insert.bind(":command", entry.command);
  insert.bind(":name", printable(entry.name));
  if (entry.owner) insert.bind(":owner", *entry.owner);
  insert.bind(":verdict", std::string(name_of(entry.verdict)));
  insert.bind(":summary", entry.summary);
  insert.bind(":dialect", std::string(name_of(entry.dialect)));
  insert.bind(":rules", std::string(name_of(entry.rules)));
  insert.bind(":oracle_version", std::string(version()));
  return insert;
}

void insert_checks(SQLite::Database& connection, int64_t id, const std::vector<Check>& checks) {
  SQLite::Statement insert(connection, "INSERT INTO checks VALUES (?, ?, ?, ?)");
  for (const Check& check : checks) {
    insert.reset();
    insert.bind(1, id);
    insert.bind(2, check.name);
    insert.bind(3, std::string(name_of(check.status)));
    insert.bind(4, check.message);
    insert.exec();
  }
}

}  // namespace

std::filesystem::path default_path() { return data_folder() / "results.db"; }

void to_json(nlohmann::json& json, const Entry& entry) {
  json = {{"id", entry.id},
          {"created_at", entry.created_at},
          {"command", entry.command},
          {"name", entry.name},
          {"verdict", name_of(entry.verdict)},
          {"summary", entry.summary},
          {"dialect", name_of(entry.dialect)},
          {"rules", name_of(entry.rules)}};
  if (entry.owner) json["owner"] = *entry.owner;
}

void record(Database& database, const Subject& subject, Report& report) {
  const Entry entry{.command = "check",
                    .name = subject.name,
                    .owner = subject.owner,
                    .verdict = report.verdict,
                    .summary = report.summary(),
                    .dialect = report.dialect,
                    .rules = report.rules};
  const std::string json = json_line(report);
  double milliseconds = 0;
  for (const auto& [stage, time] : report.milliseconds) milliseconds += time;
  report.id = database.write([&](SQLite::Database& connection) {
    SQLite::Statement insert = insertion(connection, entry);
    insert.bind(":compiler_version", report.compiler_version);
    insert.bind(":milliseconds", milliseconds);
    insert.bindNoCopy(":report", json);
    if (!subject.c.empty() || subject.c_submitted) insert.bindNoCopy(":c", subject.c);
    insert.bind(":c_submitted", subject.c_submitted ? 1 : 0);
    insert.bindNoCopy(":program", subject.program);
    insert.exec();
    const int64_t id = connection.getLastInsertRowid();
    insert_checks(connection, id, report.checks);
    return id;
  });
}

int64_t record_grading(Database& database, const Entry& entry, const nlohmann::json& grading,
                       double milliseconds) {
  return database.write([&](SQLite::Database& connection) {
    SQLite::Statement insert = insertion(connection, entry);
    insert.bind(":compiler_version", grading.value("compiler_version", ""));
    insert.bind(":milliseconds", milliseconds);
    insert.bind(":report", json_line(grading));
    insert.exec();
    return connection.getLastInsertRowid();
  });
}

std::optional<Result> find(Database& database, int64_t id) {
  return database.read([&](SQLite::Database& connection) -> std::optional<Result> {
    SQLite::Statement row(connection,
                          fmt::format("SELECT {}, report, c, c_submitted, program FROM results "
                                      "WHERE id = ?",
                                      kEntryColumns));
    row.bind(1, id);
    if (!row.executeStep()) return std::nullopt;
    Result result{.entry = entry_at(row),
                  .report = nlohmann::json::parse(row.getColumn("report").getString())};
    result.subject = {.name = result.entry.name,
                      .owner = result.entry.owner,
                      .program = row.getColumn("program").getString(),
                      .c = row.getColumn("c").getString(),
                      .c_submitted = row.getColumn("c_submitted").getInt() != 0};
    result.report["id"] = id;
    return result;
  });
}

std::vector<Entry> list(Database& database, const Query& query) {
  return database.read([&](SQLite::Database& connection) {
    // The owner's test is spelled out, so that the planner sees that its index applies.
    SQLite::Statement rows(connection,
                           fmt::format(R"(
      SELECT {} FROM results
      WHERE id < :before AND {}
        AND (:command IS NULL OR command = :command)
        AND (:verdict IS NULL OR verdict = :verdict)
        AND (:name_part IS NULL OR instr(name, :name_part))
      ORDER BY id DESC LIMIT :limit)",
                                       kEntryColumns, query.owner ? "owner = :owner" : "TRUE"));
    rows.bind(":before", query.before);
    rows.bind(":limit", query.limit);
    if (query.owner) rows.bind(":owner", *query.owner);
    if (query.command) rows.bind(":command", *query.command);
    if (query.verdict) rows.bind(":verdict", std::string(name_of(*query.verdict)));
    if (query.name_part) rows.bind(":name_part", *query.name_part);
    std::vector<Entry> entries;
    while (rows.executeStep()) entries.push_back(entry_at(rows));
    return entries;
  });
}

}  // namespace uir::store
