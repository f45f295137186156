#include "grade/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "report/enumerator.hpp"
#include "report/excerpts.hpp"

namespace uir {
namespace {

constexpr auto kSubcommands =
    std::to_array<std::string_view>({"run", "simplify", "render", "render-cuda"});
constexpr auto kExpectations =
    std::to_array<std::string_view>({"pass", "assert_fail", "invalid", "overbudget"});

/// The rest of a comment. Each method skips blanks, then takes what it names if that comes next.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool take(std::string_view word) {
    skip_blanks();
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// `key:`
  bool take_key(std::string_view key) {
    Cursor ahead = *this;
    if (!ahead.take(key) || !ahead.take(":")) return false;
    *this = ahead;
    return true;
  }

  template <class Number>
  bool take_number(Number& number) {
    skip_blanks();
    const auto [end, fault] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    rest_.remove_prefix(end - rest_.data());
    return fault == std::errc() && std::isfinite(static_cast<double>(number));
  }

  bool take_positive(double& number) { return take_number(number) && number > 0; }

  std::string_view take_word() {
    skip_blanks();
    const std::string_view word = rest_.substr(0, rest_.find_first_of(kBlanks));
    rest_.remove_prefix(word.size());
    return word;
  }

  bool at_end() {
    skip_blanks();
    return rest_.empty();
  }

 private:
  static constexpr std::string_view kBlanks = " \t\r";

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(kBlanks)));
  }

  std::string_view rest_;
};

void set_kind(Header& header, TestKind kind) {
  if (header.kind && header.kind != kind) {
    header.conflict = fmt::format("its headers ask for both a {} test and a {} test",
                                  name_of(*header.kind), name_of(kind));
  }
  header.kind = kind;
}

bool take_expectation(Cursor& at, Header& header) {
  header.expect = enumerator_named<Expectation>(kExpectations, at.take_word());
  return header.expect.has_value();
}

bool take_threshold(Cursor& at, Header& header) {
  Threshold& threshold = header.threshold.emplace();
  return at.take("slot") && at.take_number(threshold.slot) && at.take(">=") &&
         at.take_number(threshold.least);
}

/// Nothing for prose, and otherwise whether the value after the key is well formed.
std::optional<bool> take_cuda_header(Cursor& at, Header& header) {
  set_kind(header, TestKind::Cuda);
  if (at.at_end()) return true;
  if (at.take_key("speed")) return at.take_positive(header.speed.emplace());
  if (at.take_key("copy")) return at.take_number(header.copy_bytes.emplace());
  if (!at.take(":")) return std::nullopt;
  header.expect = Expectation::Invalid;
  return at.take("invalid");
}

std::optional<bool> take_header(Cursor& at, Header& header) {
  if (at.take_key("expect")) return take_expectation(at, header);
  if (at.take_key("time")) return at.take_positive(header.seconds);
  if (at.take_key("max_bytes")) return at.take_number(header.max_bytes.emplace());
  if (at.take_key("rule")) return !(header.rule = at.take_word()).empty();
  if (at.take_key("comments")) return header.keep_comments = at.take("keep");
  if (at.take_key("convert")) return !(header.convert = !at.take("no"));
  if (at.take_key("simplify")) {
    set_kind(header, TestKind::Simplify);
    return at.take("max_ops") && at.take("=") && at.take_number(header.max_ops);
  }
  if (at.take_key("speed")) {
    set_kind(header, TestKind::Render);
    return at.take_positive(header.speed.emplace());
  }
  if (at.take("render")) {
    set_kind(header, TestKind::Render);
    if (at.at_end()) return true;
    if (at.take_key("check")) return take_threshold(at, header);
    return std::nullopt;
  }
  if (at.take("cuda")) return take_cuda_header(at, header);
  return std::nullopt;
}

enum class Comment : uint8_t { Prose, Header, Malformed };

Comment classify(std::string_view comment) {
  Header scratch;
  Cursor at(comment);
  const std::optional<bool> well_formed = take_header(at, scratch);
  if (!well_formed) return Comment::Prose;
  return *well_formed && at.at_end() ? Comment::Header : Comment::Malformed;
}

}  // namespace

std::string_view name_of(TestKind kind) { return kSubcommands[static_cast<size_t>(kind)]; }

std::optional<TestKind> kind_named(std::string_view name) {
  return enumerator_named<TestKind>(kSubcommands, name);
}

std::string_view name_of(Expectation expectation) {
  return kExpectations[static_cast<size_t>(expectation)];
}

std::string Header::fault() const {
  if (kind) return conflict;
  if (!malformed.empty())
    return fmt::format("it has no well-formed header, only `{}`", malformed[0]);
  return "it has no header, such as `# expect: pass` or `# render` (tests of the official "
         "`./compile` need none, under --dialect official)";
}

bool is_header(std::string_view comment) { return classify(comment) == Comment::Header; }

Header read_header(const Source& source) {
  constexpr size_t kMostShown = 80;
  Header header;
  for (std::string_view rest = source.text(); !rest.empty();) {
    const std::string_view line = take_line(rest);
    Cursor at(line);
    if (!at.take("#")) continue;
    const Comment comment = classify(line.substr(line.find('#') + 1));
    if (comment == Comment::Header) take_header(at, header);
    if (comment == Comment::Malformed) header.malformed.push_back(clipped(line, kMostShown));
  }
  if (!header.kind && header.expect) header.kind = TestKind::Run;
  return header;
}

}  // namespace uir
