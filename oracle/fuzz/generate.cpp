#include "fuzz/generate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/sha256.hpp"
#include "fuzz/near_miss.hpp"
#include "fuzz/writer.hpp"
#include "suite/lint.hpp"
#include "suite/ruling.hpp"
#include "syntax/spelling.hpp"

namespace uir::fuzz {
namespace {

const JudgeOptions& generating() {
  static const JudgeOptions options{.policy = {.threads = 1}};
  return options;
}

/// How often each kind of test comes up, in the order of TestKind.
using Shares = std::array<size_t, 4>;
/// Judging C takes some thirty times as long as a run test, and must not take all of a search.
constexpr Shares kSearchShares{130, 50, 8, 1};
constexpr Shares kAssignmentShares{4, 1, 4, 1};

TestKind any_kind(const Syllabus& syllabus, const Shares& shares, Dice& dice) {
  std::vector<TestKind> tickets;
  for (const TestKind kind :
       {TestKind::Run, TestKind::Simplify, TestKind::Render, TestKind::Cuda}) {
    const size_t share = shares[static_cast<size_t>(kind)];
    const bool wanted = syllabus.kinds.empty() || std::ranges::count(syllabus.kinds, kind) > 0;
    if (wanted && first_week(kind) <= syllabus.week) tickets.insert(tickets.end(), share, kind);
  }
  return dice.among(tickets);
}

std::string oddly_laid_out(const Listing& listing, Dialect dialect, Dice& dice) {
  const std::string line_end = dice.percent(40) ? "\r\n" : "\n";
  std::string text;
  for (const Statement& statement : listing.statements) {
    std::string line = dice.one_of({"", "", "  ", "\t"});
    line += '%' + statement.name + dice.one_of({" = ", "=", "\t= ", " ="});
    for (const char c : right_side(statement)) {
      const bool breaks = dialect == Dialect::Official && dice.percent(5);
      line += c != ' ' ? std::string(1, c)
              : breaks ? line_end
                       : dice.one_of({" ", " ", "  ", "\t"});
    }
    text += line + dice.one_of({"", "", " ", " # %note = add 1 2", "#"});
    text += line_end;
    if (dice.percent(10)) text += line_end;
  }
  if (dice.percent(30)) text.erase(text.find_last_not_of("\r\n") + 1);
  return text;
}

/// As PowerShell's `>` saves it, or with the mark that Notepad adds. The text is ASCII.
std::string oddly_encoded(const std::string& text, Dice& dice) {
  if (dice.percent(60)) return "\xEF\xBB\xBF" + text;
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  return wide;
}

/// Moves the data of some buffers into files.
void use_data_files(Listing& listing, Test& test, Dice& dice) {
  for (Statement& statement : listing.statements) {
    if (statement.op != "buffer" || dice.percent(40)) continue;
    respell(statement, Dialect::Draft);
    const Term* data = statement.attribute("data");
    if (data == nullptr) continue;
    Buffer buffer{.dtype = dtype_named(statement.attribute("dtype")->text).value()};
    buffer.bytes.resize(data->items.size() * size_of(buffer.dtype));
    for (size_t k = 0; k < buffer.size(); ++k) {
      buffer.set(k, parse_literal(data->items[k].text, test.dialect).value().bits);
    }
    const std::string hash = sha256(buffer.bytes);
    const std::string url = fmt::format("data/{}.bin", hash.substr(0, 12));
    test.files[url].assign(reinterpret_cast<const char*>(buffer.bytes.data()), buffer.bytes.size());
    std::erase_if(statement.attributes, [](const Attribute& given) { return given.key == "data"; });
    statement.attributes.insert(statement.attributes.end(),
                                {word_attribute("url", url), word_attribute("sha256", hash)});
  }
}

void prune(Listing& listing, TestKind kind) {
  const bool renders = kind == TestKind::Render || kind == TestKind::Cuda;
  keep_reachable(listing, [&](const Statement& statement) {
    return statement.op == "assert" || statement.name == "out" ||
           (renders && statement.op == "after");
  });
}

/// Most asserts hold, some only because the zeros are equal. The others fail by a hair.
void vary_expectation(Tensor& value, bool may_fail, Dice& dice) {
  Bits& element = dice.among(value.elements);
  if (may_fail && dice.percent(60)) {
    element = neighbour(value.dtype, element);
  } else if (value.dtype == DType::F32 && as_f32(element) == 0 && dice.percent(50)) {
    element = to_bits(-as_f32(element));
  }
}

/// We look for wrong rewrites, not for missing ones: any simplifier must fold a constant, and
/// otherwise it may inline the calls and still have room to spare.
uint64_t allowed_ops(const Program& program) {
  const NodeId out = program.find("out");
  const bool constant = program.graph.params(out).empty() && !program.graph.reaches_call(out) &&
                        !evaluate(program, out, {.threads = 1}).error;
  return constant ? 0 : uint64_t{2} * program.graph.size();
}

/// Nothing if the program turns out unfit, as a render test with a run-time error is.
std::optional<Test> attempt_test(const Syllabus& syllabus, TestKind kind, Dice& dice) {
  Test test{.name = "generated", .dialect = syllabus.dialect, .week = syllabus.week, .roomy = true};
  const Features features(syllabus, kind, dice);
  Listing listing = Writer(syllabus.dialect, features, dice).write(kind);
  const bool all_reached = kind == TestKind::Run && test.official_contract();
  if (all_reached || !features.has(Feature::DeadCode)) prune(listing, kind);
  if (features.has(Feature::DataFiles)) use_data_files(listing, test, dice);
  uint64_t max_ops = 0;
  try {
    const bool may_fail = dice.percent(15);
    const auto vary = [&](Tensor& value) { vary_expectation(value, may_fail, dice); };
    if (kind == TestKind::Run && !restate_asserts(listing, test, generating(), vary)) return {};
    test.text = print(listing);
    const Program program = load_test(test, generating());
    if (kind == TestKind::Simplify) max_ops = allowed_ops(program);
  } catch (const InvalidProgram& invalid) {
    throw Undecided("the generator and the oracle disagree, which is a bug of ours:\n{}{}",
                    format_diagnostic(invalid.diagnostics.front(), test.name, false),
                    print(listing));
  }
  if (dice.percent(kind == TestKind::Run ? 35 : 10)) {
    listing = near_miss(listing, test, kind, dice).value_or(listing);
  }
  test.text =
      features.has(Feature::Layout) ? oddly_laid_out(listing, test.dialect, dice) : print(listing);
  test.text.insert(0, dialect_header(test.dialect) +
                          header_lines(kind, standing_of(test, kind, generating()), max_ops));
  if (features.has(Feature::Layout) && !all_reached && dice.percent(25)) {
    test.text = oddly_encoded(test.text, dice);
  }
  if (!lint(test, generating()).empty()) return std::nullopt;
  return test;
}

Test sound_test(const Syllabus& syllabus, const Shares& shares, uint64_t seed) {
  constexpr int kMostAttempts = 100;
  require_taught(syllabus);
  Dice dice(seed);
  const TestKind kind = any_kind(syllabus, shares, dice);
  for (int attempts = 0; attempts < kMostAttempts; ++attempts) {
    if (std::optional<Test> test = attempt_test(syllabus, kind, dice)) return std::move(*test);
  }
  throw Undecided("the generator wrote no sound {} test in {} attempts", name_of(kind),
                  kMostAttempts);
}

}  // namespace

void require_taught(const Syllabus& syllabus) {
  if (syllabus.week < 1 || syllabus.week > kLastWeek) {
    throw Undecided("the course has weeks 1 to {}, and no week {}", kLastWeek, syllabus.week);
  }
  for (const TestKind kind : syllabus.kinds) {
    if (first_week(kind) <= syllabus.week) continue;
    throw Undecided("`{}` is not taught until week {}", name_of(kind), first_week(kind));
  }
}

Test generate_test(const Syllabus& syllabus, uint64_t seed) {
  return sound_test(syllabus, kSearchShares, seed);
}

std::vector<Test> fresh_tests(const Syllabus& syllabus, size_t count, std::string_view secret) {
  std::vector<Test> tests;
  Names texts;
  for (uint64_t draw = 0; tests.size() < count; ++draw) {
    // Through a hash, so that a test which leaks tells nothing of the others.
    const std::string hash = sha256(fmt::format("{} {}", draw, secret));
    Test test =
        sound_test(syllabus, kAssignmentShares, std::stoull(hash.substr(0, 16), nullptr, 16));
    if (!texts.insert(test.text).second) continue;
    const std::string_view kind = name_of(test.header().kind.value());
    test.name = "generated/" + file_name(test, fmt::format("{}_{:04}", kind, tests.size() + 1));
    tests.push_back(std::move(test));
  }
  return tests;
}

std::string file_name(const Test& test, std::string_view stem) {
  constexpr std::string_view kPrefixes[] = {"", "mismatch_", "rejected_", "overbudget_"};
  const Header header = test.header();
  if (!test.official_contract() || header.kind != TestKind::Run) return std::string(stem);
  return fmt::format("{}{}", kPrefixes[static_cast<size_t>(header.expect.value())], stem);
}

}  // namespace uir::fuzz
