#include "syntax/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "syntax/rule.hpp"

namespace uir {
namespace {

class DiagnosticWriter {
 public:
  DiagnosticWriter(std::string_view path, bool colour, size_t margin)
      : path_(printable(path)), colour_(colour), margin_(margin) {
    std::ranges::replace(path_, '\n', ' ');
  }

  std::string write(const Diagnostic& diagnostic) {
    const bool error = diagnostic.severity == Severity::Error;
    const std::string_view tint = error ? kRed : kYellow;
    paint(tint, fmt::format("{}[{}]", error ? "error" : "warning", diagnostic.code));
    paint(kBold, ": " + indented(diagnostic.message, 2));
    text_ += '\n';
    if (diagnostic.at.line != 0) {
      gutter("", "-->");
      text_ += fmt::format("{}:{}:{}\n", path_, diagnostic.at.line, diagnostic.at.column);
      excerpt(diagnostic.at);
      underline(diagnostic.at, '^', tint, "");
    }
    for (const Note& note : diagnostic.notes) {
      if (note.at.line == 0) {
        remark("note", note.message);
      } else {
        excerpt(note.at);
        underline(note.at, '-', kBlue, note.message);
      }
    }
    if (!diagnostic.help.empty()) remark("help", diagnostic.help);
    return std::move(text_);
  }

 private:
  static constexpr std::string_view kBold = "1";
  static constexpr std::string_view kRed = "1;31";
  static constexpr std::string_view kYellow = "1;33";
  static constexpr std::string_view kBlue = "1;34";

  static std::string indented(std::string_view message, size_t indent) {
    std::string text;
    for (const char c : printable(message)) {
      text += c;
      if (c == '\n') text.append(indent, ' ');
    }
    return text;
  }

  void paint(std::string_view tint, std::string_view words) {
    text_ += colour_ ? fmt::format("\033[{}m{}\033[0m", tint, words) : std::string(words);
  }

  void gutter(std::string_view number, std::string_view rule) {
    paint(kBlue, fmt::format("{:>{}}{} ", number, margin_, rule));
  }

  void excerpt(const Location& at) {
    if (shown_ != nullptr && shown_->line == at.line && shown_->excerpt == at.excerpt) return;
    shown_ = &at;
    gutter(fmt::to_string(at.line), " |");
    // A tab counts as one character, so it is shown as one.
    std::ranges::replace_copy(at.excerpt, std::back_inserter(text_), '\t', ' ');
    text_ += '\n';
  }

  void underline(const Location& at, char mark, std::string_view tint, std::string_view label) {
    gutter("", " |");
    text_.append(at.caret, ' ');
    paint(tint, std::string(at.width, mark));
    if (!label.empty()) text_ += ' ' + indented(label, margin_ + 3);
    text_ += '\n';
  }

  void remark(std::string_view kind, std::string_view message) {
    gutter("", " =");
    paint(kBold, kind);
    text_ += fmt::format(": {}\n", indented(message, margin_ + kind.size() + 5));
  }

  std::string path_;
  bool colour_;
  size_t margin_;
  std::string text_;
  const Location* shown_ = nullptr;
};

}  // namespace

std::string format_diagnostic(const Diagnostic& diagnostic, std::string_view path, bool colour) {
  uint32_t last_line = diagnostic.at.line;
  for (const Note& note : diagnostic.notes) last_line = std::max(last_line, note.at.line);
  return DiagnosticWriter(path, colour, fmt::formatted_size("{}", last_line) + 1).write(diagnostic);
}

Diagnostic diagnose(Rule rule, Location at, std::string message) {
  const bool warning = rule == Rule::AccumulatorPinned || rule == Rule::LoopUnobserved;
  message = printable(message);
  return {.code = std::string(code_of(rule)),
          .message = std::move(message),
          .at = std::move(at),
          .severity = warning ? Severity::Warning : Severity::Error};
}

}  // namespace uir
