#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "store/database.hpp"

namespace uir::store {

/// Where results go unless `--db` says otherwise.
std::filesystem::path default_path();

/// What a result is about.
struct Subject {
  std::string name;  ///< The file that was checked, or the compiler that was graded.
  std::optional<std::string> owner;
  std::string program;
  std::string c;             ///< The C that was judged.
  bool c_submitted = false;  ///< It is not our own.
};

/// A line of a listing.
struct Entry {
  int64_t id = 0;
  std::string created_at;  ///< UTC, as in 2030-01-31T23:59:00Z.
  std::string command;     ///< `check` or `grade`.
  std::string name;
  std::optional<std::string> owner;
  Verdict verdict = Verdict::Pass;
  std::string summary;
  Dialect dialect = Dialect::Draft;
  Rules rules = Rules::Strict;
};
void to_json(nlohmann::json& json, const Entry& entry);

struct Result {
  Entry entry;
  Subject subject;
  nlohmann::json report;  ///< As the command printed it, with its id.
};

/// Records a check, and sets the report's id.
void record(Database& database, const Subject& subject, Report& report);

/// Records the grading of a compiler, and gives its id. The store sets the entry's id and time.
int64_t record_grading(Database& database, const Entry& entry, const nlohmann::json& grading,
                       double milliseconds);

std::optional<Result> find(Database& database, int64_t id);

struct Query {
  std::optional<std::string> owner;
  std::optional<std::string> command;
  std::optional<Verdict> verdict;
  std::optional<std::string> name_part;
  int64_t before = INT64_MAX;  ///< Only smaller ids: the last of one page gives the next.
  int64_t limit = 20;
};

/// Newest first.
std::vector<Entry> list(Database& database, const Query& query);

}  // namespace uir::store
