#include <fmt/format.h>

#include <array>
#include <cmath>

#include "report/excerpts.hpp"
#include "report/json.hpp"
#include "suite/formats.hpp"

namespace uir {
namespace {

using Json = nlohmann::json;

/// PrairieLearn fails a job past 1,048,576 bytes, and Autolab cuts at 1,024,000, build log and all.
constexpr size_t kMostResultBytes = 900'000;

/// Shares a platform's points among the tests that count, so that an error costs nothing.
class Points {
 public:
  Points(const Grading& grading, const FormatOptions& options) {
    const double perfect = options.points.value_or(grading.tests.size() + grading.not_run);
    total_ = rounded(perfect * grading.score());
    if (grading.counting() > 0) each_ = rounded(perfect / grading.counting());
  }

  double total() const { return total_; }
  double most(const TestResult& test) const { return test.verdict == Verdict::Error ? 0 : each_; }
  double earned(const TestResult& test) const { return test.earns() ? each_ : 0; }

 private:
  static double rounded(double points) { return std::round(points * 1e6) / 1e6; }

  double total_ = 0;
  double each_ = 0;
};

std::string overview(const Grading& grading) {
  if (!grading.error.empty()) return "Nothing was graded: " + grading.error;
  std::string text = grading.summary();
  if (grading.count(Verdict::Error) > 0) text += "\nAn error is the grader's, and costs no points.";
  for (const std::string& notice : grading.notices) text += '\n' + notice;
  return text;
}

/// Gives `write(tests, bytes for each one's feedback)` with as much feedback as fits, and in the
/// last resort with no tests.
template <class Write>
std::string fitted(const Grading& grading, Write write) {
  for (const size_t room : std::array<size_t, 5>{8000, 2000, 500, 120, 0}) {
    std::string text = write(grading.tests, room);
    if (text.size() <= kMostResultBytes) return text;
  }
  return write({}, 0);
}

std::string feedback(const TestResult& test, size_t room) {
  return room == 0 ? "" : clipped(test.explanation(), room);
}

/// Autolab quotes each `word:` of the last line before it parses that, even inside a string.
std::string without_colons(const std::string& name) {
  std::string quoted;
  for (const char c : json_line(name))
    quoted += c == ':' ? std::string("\\u003a") : std::string(1, c);
  return quoted;
}

}  // namespace

std::string format_gradescope(const Grading& grading, const FormatOptions& options) {
  const Points points(grading, options);
  return fitted(grading, [&](std::span<const TestResult> tests, size_t room) {
    // Unless told otherwise, Gradescope takes output for HTML.
    Json json{{"score", points.total()},      {"execution_time", std::lround(grading.seconds)},
              {"output", overview(grading)},  {"output_format", "text"},
              {"test_output_format", "text"}, {"test_name_format", "text"},
              {"tests", Json::array()}};
    for (const TestResult& test : tests) {
      Json entry{
          {"name", test.name}, {"score", points.earned(test)}, {"max_score", points.most(test)}};
      if (test.verdict != Verdict::Error) entry["status"] = test.earns() ? "passed" : "failed";
      if (!test.earns()) entry["output"] = feedback(test, room);
      json["tests"].push_back(std::move(entry));
    }
    return json_line(json) + '\n';
  });
}

std::string format_autolab(const Grading& grading, const FormatOptions& options) {
  const std::string scores =
      fmt::format("{{\"scores\":{{{}:{}}}}}\n", without_colons(options.problem),
                  json_line(Points(grading, options).total()));
  return fitted(grading, [&](std::span<const TestResult> tests, size_t room) {
    Json json{{"_presentation", "semantic"}, {"stages", {"Summary"}}};
    json["Summary"]["result"] = {{"passed", grading.verdict() == Verdict::Pass},
                                 {"hint", overview(grading)}};
    for (const TestResult& test : tests) {
      const std::string stage = test.week ? fmt::format("Week {}", *test.week) : "Tests";
      if (!json.contains(stage)) json["stages"].push_back(stage);
      Json& entry = json[stage][test.name] = {{"passed", test.earns()}};
      if (!test.earns()) entry["hint"] = feedback(test, room);
    }
    return json_line(json) + '\n' + scores;
  });
}

std::string format_prairielearn(const Grading& grading, const FormatOptions& options) {
  // A submission that is not gradable uses up no attempt.
  if (grading.counting() == 0) {
    return json_line({{"gradable", false}, {"format_errors", Json::array({overview(grading)})}}) +
           '\n';
  }
  const Points points(grading, options);
  return fitted(grading, [&](std::span<const TestResult> tests, size_t room) {
    Json json{{"gradable", true},
              {"score", grading.score()},
              {"message", overview(grading)},
              {"tests", Json::array()}};
    for (const TestResult& test : tests) {
      Json entry{
          {"name", test.name}, {"points", points.earned(test)}, {"max_points", points.most(test)}};
      if (!test.earns()) entry["output"] = feedback(test, room);
      json["tests"].push_back(std::move(entry));
    }
    return json_line(json) + '\n';
  });
}

}  // namespace uir
