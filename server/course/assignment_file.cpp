#include "course/assignment_file.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "common/refusal.hpp"

namespace uir::server {
namespace {

constexpr int kMaxNumber = 1'000'000;

/// One table of the file, which remembers the keys that it was asked for.
class Section {
 public:
  Section(const toml::table& table, std::filesystem::path file)
      : table_(table), file_(std::move(file)) {}

  [[noreturn]] void refuse(const std::string& key, const std::string& complaint) const {
    const toml::node* node = table_.get(key);
    throw Undecided("{}{}: `{}` {}", file_.string(),
                    node ? fmt::format(":{}", node->source().begin.line) : "", key, complaint);
  }

  /// In the order of the file.
  std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    for (const auto& [key, value] : table_) keys.emplace_back(key.str());
    std::ranges::sort(keys, {}, [&](auto& key) {
      const auto start = table_.get(key)->source().begin;
      return std::pair(start.line, start.column);
    });
    return keys;
  }

  void refuse_other_keys() const {
    for (const std::string& key : keys()) {
      if (asked_.contains(key)) continue;
      refuse(key, fmt::format("is unknown; here there are {}", fmt::join(asked_, ", ")));
    }
  }

  Section section(const std::string& key) {
    static const toml::table empty;
    const toml::node* node = find(key);
    if (node && !node->is_table()) refuse(key, "must be a table");
    return {node ? *node->as_table() : empty, file_};
  }

  std::optional<std::string> text(const std::string& key) {
    const toml::node* node = find(key);
    if (node && !node->is_string()) refuse(key, "must be a string in quotes");
    return node ? node->value<std::string>() : std::nullopt;
  }

  std::optional<std::string> text_or_integer(const std::string& key) {
    if (const auto integer = table_[key].value_exact<int64_t>(); integer && find(key)) {
      return std::to_string(*integer);
    }
    return text(key);
  }

  std::optional<std::filesystem::path> path(const std::string& key) {
    const auto name = text(key);
    return name ? std::optional(file_.parent_path() / *name) : std::nullopt;
  }

  /// A list of strings, or just one.
  std::vector<std::string> texts(const std::string& key) {
    const toml::node* node = find(key);
    if (!node) return {};
    if (!node->is_array()) return {*text(key)};
    std::vector<std::string> texts;
    for (const toml::node& element : *node->as_array()) {
      if (!element.is_string()) refuse(key, "must be a list of strings");
      texts.push_back(element.as_string()->get());
    }
    return texts;
  }

  /// The first choice is the default.
  std::string choice(const std::string& key, const std::vector<std::string>& choices) {
    std::string chosen = text(key).value_or(choices.front());
    if (std::ranges::count(choices, chosen) == 0) {
      refuse(key, fmt::format("must be \"{}\"", fmt::join(choices, "\" or \"")));
    }
    return chosen;
  }

  /// Leaves the target as it is if the key is missing.
  template <class T>
  void number(const std::string& key, T& target, int least, int most = kMaxNumber) {
    const toml::node* node = find(key);
    if (!node) return;
    using Number = std::conditional_t<std::is_same_v<T, double>, double, int>;
    const auto value = node->is_number() ? node->value<Number>() : std::nullopt;
    if (value && *value >= least && *value <= most) {
      target = *value;
      return;
    }
    refuse(key, fmt::format("must be a {}number from {} to {}",
                            std::is_integral_v<Number> ? "whole " : "", least, most));
  }

  /// TOML's date and time, or the same in quotes, where the seconds may be left out.
  std::optional<Instant> time(const std::string& key, const std::optional<std::string>& zone) {
    constexpr size_t kDate = 10, kToMinutes = 16;
    const toml::node* node = find(key);
    if (!node) return {};
    std::ostringstream written;
    if (node->is_date_time()) written << *node->as_date_time();
    std::string reading = node->is_string() ? node->as_string()->get() : written.str();
    if (reading.size() < kToMinutes) {
      refuse(key, "must be a date and a time of day, such as 2030-01-31T23:59:00");
    }
    if (reading[kDate] == ' ') reading[kDate] = 'T';
    if (reading[kToMinutes] != ':') reading.insert(kToMinutes, ":00");
    if (const auto instant = parse_time(reading)) return instant;
    if (!zone) refuse(key, "needs an offset, or a `timezone` such as \"America/New_York\"");
    try {
      return local_time(reading, *zone);
    } catch (const Refusal& refusal) {
      refuse(key, fmt::format("is unclear: {}", refusal.what()));
    }
  }

 private:
  const toml::node* find(const std::string& key) {
    asked_.insert(key);
    return table_.get(key);
  }

  const toml::table& table_;
  std::filesystem::path file_;
  std::set<std::string> asked_;
};

Terms read_terms(Section& top) {
  Terms terms{.title = printable(top.text("title").value_or(""))};
  top.number("points", terms.points, 1);
  const auto zone = top.text("timezone");
  terms.opens = top.time("opens", zone);
  terms.deadline = top.time("deadline", zone);
  if (terms.deadline && terms.opens > terms.deadline) top.refuse("opens", "is after the deadline");
  top.number("attempts", terms.attempts, 1);
  terms.last_counts = top.choice("counts", {"best", "last"}) == "last";

  Section late = top.section("late");
  late.number("grace_minutes", terms.grace_minutes, 0);
  late.number("days", terms.late_days, 0, 1000);
  late.number("percent_per_day", terms.late_percent_per_day, 0, 100);
  late.refuse_other_keys();
  if (terms.late_percent_per_day > 0 && terms.late_days == 0) {
    late.refuse("percent_per_day", "needs `days`, for how long late work is taken");
  }
  if (!terms.deadline && !late.keys().empty()) top.refuse("late", "needs a `deadline`");

  Section limits = top.section("limits");
  limits.number("build_seconds", terms.limits.build_seconds, 1);
  limits.number("memory_mb", terms.limits.memory_mb, 16);
  limits.number("processes", terms.limits.processes, 4);
  limits.number("disk_mb", terms.limits.disk_mb, 1);
  limits.refuse_other_keys();
  return terms;
}

TestChoice read_test_choice(Section& top) {
  TestChoice tests{.dialect = *dialect_named(top.choice("dialect", {"draft", "official"})),
                   .rules = *rules_named(top.choice("rules", {"strict", "course"})),
                   .suite = top.path("suite"),
                   .weeks = top.text_or_integer("week"),
                   .only = top.texts("only"),
                   .hidden = top.texts("hidden"),
                   .hidden_suite = top.path("hidden_suite")};
  Section weights = top.section("weights");
  for (const std::string& pattern : weights.keys()) {
    weights.number(pattern, tests.weights.emplace_back(pattern, 0).second, 0);
  }
  Section data = top.section("data");
  for (const std::string& url : data.keys()) tests.data[url] = *data.path(url);
  Section generated = top.section("generated");
  generated.number("count", tests.generated, 0, 10'000);
  generated.number("week", tests.generated_week, 1);
  tests.seed = generated.text_or_integer("seed");
  generated.refuse_other_keys();
  return tests;
}

toml::table parse_toml(const std::filesystem::path& path) {
  const std::string text = decode_text(read_file(path, {.file_size = 1 << 20}));
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const bool curly = text.find("“") != std::string::npos || text.find("‘") != std::string::npos;
    throw Undecided("{}:{}:{}: {}{}", path.string(), error.source().begin.line,
                    error.source().begin.column, error.description(),
                    curly ? " (the file has curly quotes, and TOML needs straight ones)" : "");
  }
}

}  // namespace

AssignmentFile read_assignment_file(const std::filesystem::path& path) {
  constexpr std::string_view kNameLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  const toml::table table = parse_toml(path);
  Section top(table, path);
  AssignmentFile file{top.text("name").value_or(""), read_terms(top), read_test_choice(top)};
  top.refuse_other_keys();
  if (file.name.empty() || file.name.size() > 64 || std::isalnum(file.name.front() & 0xFF) == 0 ||
      file.name.find_first_not_of(kNameLetters) != std::string::npos) {
    top.refuse("name", "must be a word such as \"week3\", of letters, digits and -_.");
  }
  if (file.terms.title.empty()) file.terms.title = file.name;
  return file;
}

}  // namespace uir::server
