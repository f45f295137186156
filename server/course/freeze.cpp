#include "course/freeze.hpp"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "common/secret.hpp"
#include "fuzz/generate.hpp"
#include "suite/compiler.hpp"
#include "suite/folder.hpp"
#include "suite/lint.hpp"
#include "suite/parallel.hpp"

namespace uir::server {
namespace {

struct Candidate {
  Test test;
  bool hidden = false;
  double weight = 1;
};

/// A pattern names a test, with or without `.uir`, or a folder above it.
bool pattern_matches(std::string pattern, const std::string& name) {
  if (pattern.ends_with('/')) pattern.pop_back();
  return fnmatch(pattern.c_str(), name.c_str(), FNM_LEADING_DIR) == 0 ||
         fnmatch(pattern.c_str(), (name + ".uir").c_str(), 0) == 0;
}

template <class Change>
void for_matches(std::vector<Candidate>& candidates, std::string_view key,
                 const std::string& pattern, const Change& change) {
  bool matched = false;
  for (Candidate& candidate : candidates) {
    if (!pattern_matches(pattern, candidate.test.name)) continue;
    change(candidate);
    matched = true;
  }
  if (matched) return;
  throw Undecided("`{}` in `{}` matches no test; their names are like `{}`", pattern, key,
                  candidates.front().test.name);
}

/// A hidden suite inside the public one's folder was read as a part of that too.
void add_hidden_suite(const TestChoice& choice, std::vector<Candidate>& candidates) {
  std::vector<Test> tests = load_suite(*choice.hidden_suite, {.dialect = choice.dialect});
  if (tests.empty()) throw Undecided("there are no tests in {}", choice.hidden_suite->string());
  const std::string inside = std::filesystem::canonical(*choice.hidden_suite) / "";
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return candidate.test.path.string().starts_with(inside);
  });
  for (Test& test : tests) {
    test.name.insert(0, "hidden/");
    candidates.push_back({std::move(test), true});
  }
}

/// Unless told, they ask for what has been taught by the latest week that the other tests have.
void add_generated(const TestChoice& choice, std::vector<Candidate>& candidates) {
  std::optional<int> week = choice.generated_week;
  if (!week) {
    for (const Candidate& candidate : candidates) week = std::max(week, candidate.test.week);
  }
  if (!week) throw Undecided("`[generated]` needs a `week`, as no test lies in a week's folder");
  for (Test& test : fuzz::fresh_tests({*week, choice.dialect}, choice.generated,
                                      choice.seed ? *choice.seed : random_secret())) {
    candidates.push_back({std::move(test), true});
  }
}

std::vector<Candidate> gather(const TestChoice& choice) {
  const std::filesystem::path suite = choice.suite ? *choice.suite : installed_suite();
  const auto weeks = choice.weeks ? std::optional(parse_weeks(*choice.weeks)) : std::nullopt;
  std::vector<Candidate> candidates;
  for (Test& test :
       load_suite(suite, {.dialect = choice.dialect, .weeks = weeks, .name_parts = choice.only})) {
    candidates.push_back({std::move(test)});
  }
  if (candidates.empty()) throw Undecided("no test in {} is chosen", suite.string());
  if (choice.hidden_suite) add_hidden_suite(choice, candidates);
  if (choice.generated > 0) add_generated(choice, candidates);
  return candidates;
}

void attach_data(const TestChoice& choice, std::vector<Candidate>& candidates) {
  for (const auto& [url, path] : choice.data) {
    const std::string bytes = read_file(path);
    for (Candidate& candidate : candidates) {
      if (decode_text(candidate.test.text).find("url=" + url) == std::string::npos) continue;
      candidate.test.files[url] = bytes;
    }
  }
}

std::optional<std::string> selection_options(const TestChoice& choice) {
  if (choice.suite || !choice.hidden.empty()) return {};
  std::string options = choice.weeks ? " --week " + shell_word(*choice.weeks) : "";
  for (const std::string& part : choice.only) options += " -k " + shell_word(part);
  return options;
}

}  // namespace

Frozen freeze(const TestChoice& choice) {
  std::vector<Candidate> candidates = gather(choice);
  attach_data(choice, candidates);
  for (const std::string& pattern : choice.hidden) {
    for_matches(candidates, "hidden", pattern, [](Candidate& c) { c.hidden = true; });
  }
  for (const auto& rule : choice.weights) {
    for_matches(candidates, "weights", rule.first, [&](Candidate& c) { c.weight = rule.second; });
  }
  if (std::ranges::all_of(candidates, [](const Candidate& c) { return c.weight == 0; })) {
    throw Undecided("every test has the weight 0");
  }
  // Whatever a hidden test does to a job then comes after everything that the student sees.
  std::stable_partition(candidates.begin(), candidates.end(),
                        [](const Candidate& c) { return !c.hidden; });
  Frozen frozen{.suite = {choice.dialect, choice.rules}, .selection = selection_options(choice)};
  for (auto& [test, hidden, weight] : candidates) {
    const int id = static_cast<int>(frozen.entries.size()) + 1;
    frozen.entries.push_back({id, test.name, weight, hidden});
    frozen.suite.tests.push_back(std::move(test));
  }
  return frozen;
}

void require_sound(const FrozenSuite& suite) {
  constexpr size_t kFaultsShown = 10;
  std::vector<std::string> faults(suite.tests.size());
  for_each_in_parallel(faults.size(), 0, [&](size_t k) {
    for (const Remark& remark : lint(suite.tests[k])) {
      if (remark.weight != Remark::Weight::Doubt)
        faults[k] = suite.tests[k].name + ": " + remark.message;
    }
    return true;
  });
  std::erase(faults, "");
  if (faults.empty()) return;
  const std::string count = counted(faults.size(), "test");
  faults.resize(std::min(faults.size(), kFaultsShown));
  throw Undecided("the oracle finds fault with {} (`uir-oracle lint` says more):\n  {}", count,
                  fmt::join(faults, "\n  "));
}

}  // namespace uir::server
