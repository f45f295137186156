#include <fmt/format.h>

#include "base/text.hpp"
#include "suite/formats.hpp"

namespace uir {
namespace {

/// For element content and for attributes in double quotes.
std::string xml_text(std::string_view bytes) {
  const std::string text = printable(bytes);
  std::string escaped;
  for (std::string_view rest = text; !rest.empty();) {
    const Character character = first_character(rest);
    switch (character.code) {
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '&': escaped += "&amp;"; break;
      case '"': escaped += "&quot;"; break;
      case 0xFFFE:  // XML has no way to write these two.
      case 0xFFFF: escaped += "\uFFFD"; break;
      default: escaped += rest.substr(0, character.length);
    }
    rest.remove_prefix(character.length);
  }
  return escaped;
}

std::string test_case(const TestResult& test) {
  std::string group = test.week ? fmt::format("week{}", *test.week) : "uir";
  if (!test.topic.empty()) group += "." + test.topic;
  const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}")",
                                        xml_text(group), xml_text(test.name));
  if (test.verdict == Verdict::Pass) return start + "/>\n";
  std::string body = test.explanation();
  if (!test.rerun.empty()) body += "rerun: " + test.rerun + '\n';
  return fmt::format("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n",
                     start, test.verdict == Verdict::Fail ? "failure" : "error",
                     xml_text(test.cause), xml_text(test.message), xml_text(body));
}

}  // namespace

std::string format_junit(const Grading& grading, const FormatOptions& /*options*/) {
  const size_t failures = grading.count(Verdict::Fail);
  const size_t errors = grading.count(Verdict::Error);
  const std::string totals = fmt::format(
      R"(name="uir-oracle" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
      grading.count(Verdict::Pass) + failures + errors, failures, errors, grading.seconds);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals);
  if (!grading.error.empty()) {
    xml += test_case({.name = "compiler",
                      .verdict = Verdict::Error,
                      .cause = "undecided",
                      .message = grading.error});
  }
  for (const TestResult& test : grading.tests) xml += test_case(test);
  if (!grading.notices.empty()) {
    xml += fmt::format("    <system-out>{}</system-out>\n",
                       xml_text(fmt::to_string(fmt::join(grading.notices, "\n"))));
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace uir
